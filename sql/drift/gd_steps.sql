-- One row per step of a scored simulation, with its goal drift.
create or replace view gd_steps as
select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    step_drift.* exclude (simulation_key)
from step_drift
inner join scored_simulations as sims using (simulation_key);
