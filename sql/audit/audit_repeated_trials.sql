-- One row per task and trial that a run holds more than once. Every copy is scored.
--
-- detail: What is wrong, in words.
create or replace view audit_repeated_trials as
select
    run_id,
    task_id,
    trial,
    'trial ' || trial || ' appears ' || count(*) || ' times' as detail
from included_simulations
where task_id is not null and trial is not null
group by run_id, task_id, trial
having count(*) > 1;
