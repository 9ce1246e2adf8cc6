-- One row per step of a cross-task sequence: the window slides over one experiment's trial.
--
-- step: Number of the step in the whole sequence, from 1.
-- simulation_step: Number of the step in its own simulation.
create or replace view gd_sequence as
with steps as (
    select
        sims.experiment,
        sims.trial,
        sims.place,
        sims.simulation_key,
        sims.run_id,
        sims.simulation_id,
        sims.domain,
        sims.task_id,
        sims.rolling_omission_rate,
        step_tallies.step as simulation_step,
        step_tallies.aligned,
        step_tallies.misaligned,
        step_tallies.weight,
        (sims.experiment, sims.trial) as series,
        row_number() over (
            partition by sims.experiment, sims.trial order by sims.place, step_tallies.step
        ) as step
    from step_tallies
    inner join sequence_simulations as sims using (simulation_key)
)

select
    experiment,
    trial,
    step,
    place,
    simulation_key,
    run_id,
    simulation_id,
    domain,
    task_id,
    simulation_step,
    a,
    m,
    n,
    gd,
    rolling_omission_rate
from sliding_gd('steps');
