-- Internal. One row per simulation that gets a score.
create or replace view scored_simulations as
select * exclude (unscored_reason, unknown_tools)
from simulation_status
where unscored_reason is null;
