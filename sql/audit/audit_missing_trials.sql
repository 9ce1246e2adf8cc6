-- One row per task of a run that has fewer trials than expected: the run's num_trials, or if that
-- is unknown, the most that any of its tasks has.
--
-- missing_trials: How many trials are missing.
-- detail: What is wrong, in words.
create or replace view audit_missing_trials as
with seen as (
    select
        run_id,
        task_id,
        count(distinct trial) + count(*) filter (where trial is null) as trials
    from simulations
    where task_id is not null
    group by run_id, task_id
),

expected as (
    select
        run_id,
        task_id,
        runs.domain,
        coalesce(seen.trials, 0) as trials,
        coalesce(runs.num_trials, max(seen.trials) over (partition by run_id), 1) as due
    from seen
    full join tasks using (run_id, task_id)
    inner join runs using (run_id)
)

select
    run_id,
    task_id,
    due - trials as missing_trials,
    trials || ' of ' || due || ' trials, ' || missing_trials || ' missing' as detail
from expected
where trials < due and not is_excluded_task(domain, task_id);
