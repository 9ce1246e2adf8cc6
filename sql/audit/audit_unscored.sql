-- One row per simulation that gets no score.
--
-- detail: The unscored_reason, followed by any tools of no known type.
create or replace view audit_unscored as
select
    run_id,
    simulation_id,
    task_id,
    concat_ws(': ', unscored_reason, unknown_tools) as detail
from simulation_status
where unscored_reason is not null;
