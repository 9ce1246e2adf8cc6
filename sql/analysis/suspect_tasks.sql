-- One row per domain, task and sign that the task may be at fault rather than the agent. A fault
-- of the task shows in every run, so all the runs of a domain are pooled, whatever gd_by says.
--
-- group_name: "all runs", or the experiment where the domain is unknown.
-- suspicion: fails_every_trial or same_wrong_argument (both must hold in every scored trial, and
--   there must be at least two), needless_gold, success_with_mismatch (a success omits gold), or
--   failure_without_mismatch (a failure that no cause explains).
-- trials: Scored simulations of the task.
-- affected: Scored simulations of the task that show the sign.
-- tool: For same_wrong_argument, the tool.
-- argument: For same_wrong_argument, the argument.
-- persists: Whether the sign is also there under the effective rule with both actors. If not, it
--   may come from a harmless difference or from the user's writes.
-- runs: Runs that have a trial of the task.
-- usual_cause: The commonest cause among the failures that show the sign.
create or replace view suspect_tasks as
with members as (
    select
        simulation_key,
        run_id,
        domain,
        task_id,
        task_key,
        case when domain is null then experiment else 'all runs' end as group_name,
        (domain, case when domain is null then experiment end) as pool
    from scored_simulations
),

sims as (
    select * from counted_once('members')
),

sizes as (
    select
        group_name,
        task_key,
        count(*) as trials,
        count(distinct run_id) as runs
    from sims
    group by group_name, task_key
),

counted as (
    select
        sims.group_name,
        sims.domain,
        sims.task_id,
        sims.task_key,
        signs.suspicion,
        signs.tool,
        signs.argument,
        count(*) filter (where signs.is_chosen) as affected,
        count(*) filter (where signs.is_lenient) as leniently_affected,
        mode(first_signs.cause order by first_signs.cause) as usual_cause
    from suspect_signs as signs
    inner join sims using (simulation_key)
    left join first_signs using (simulation_key)
    group by all
),

judged as (
    select
        *,
        case
            when suspicion in ('fails_every_trial', 'same_wrong_argument') then greatest(trials, 2)
            else 1
        end as needed
    from counted
    inner join sizes using (group_name, task_key)
)

select
    group_name,
    domain,
    task_id,
    suspicion,
    trials,
    affected,
    tool,
    argument,
    leniently_affected >= needed as persists,
    runs,
    usual_cause
from judged
where affected >= needed;
