-- One row per group, domain, task and sign that the task may be at fault rather than the agent.
--
-- suspicion: same_wrong_argument (in every one of two or more trials), fails_every_trial (of two
--   or more), success_with_mismatch or failure_without_mismatch.
-- trials: Scored simulations of the task.
-- affected: Those that show the sign.
-- tool: For same_wrong_argument, the tool.
-- argument: For same_wrong_argument, the argument.
create or replace view suspect_tasks as
with sims as (
    select * from scored_simulations
),

signs as (
    select
        simulation_key,
        disagreement as suspicion
    from reward_disagreements
    union all by name
    select
        simulation_key,
        'fails_every_trial' as suspicion
    from sims
    where not is_success
    union all by name
    -- A slip that the agent went on to mend says nothing against the gold.
    select distinct
        argument_diffs.simulation_key,
        'same_wrong_argument' as suspicion,
        argument_diffs.tool,
        argument_diffs.argument
    from argument_diffs
    anti join write_matches using (simulation_key, gold_index)
    where argument_diffs.is_counted and argument_diffs.is_compared
),

counted as (
    select
        *,
        count(*) over (partition by group_name, task_key) as trials
    from sims
)

select
    counted.group_name,
    counted.domain,
    counted.task_id,
    signs.suspicion,
    counted.trials,
    count(*) as affected,
    signs.tool,
    signs.argument
from signs
inner join counted using (simulation_key)
group by
    counted.group_name,
    counted.domain,
    counted.task_key,
    counted.task_id,
    counted.trials,
    signs.suspicion,
    signs.tool,
    signs.argument
having
    signs.suspicion in ('success_with_mismatch', 'failure_without_mismatch')
    or (affected = counted.trials and counted.trials > 1);
