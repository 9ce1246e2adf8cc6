-- Internal. One row per row of task_means, with the reason, if any, why its group cannot be ranked
-- on any choice of tasks.
--
-- set_apart: shown_gold, too_small, other_mode or other_gold. Null if the group is comparable.
-- is_gold_different: Whether the task's gold differs from what the ranked groups have.
-- total_drift: Mean of total_drift over the scored trials.
-- gd_mean: Mean of gd_mean over the trials that have one.
-- omission_rate: Mean of omission_rate over the trials that have one.
create or replace view comparable_tasks as
with sized as (
    select
        *,
        count(success_rate) over (partition by domain, group_name) as rewarded_tasks,
        case
            when agent_mode = 'shown the gold' then 'shown_gold'
            when rewarded_tasks < fewest_ranked_tasks() then 'too_small'
        end as unfit
    from task_means
),

usual_modes as (
    select
        domain,
        case
            when
                count(distinct group_name) filter (where agent_mode = 'solo')
                > count(distinct group_name) filter (where agent_mode = 'usual')
                then 'solo'
            else 'usual'
        end as agent_mode
    from sized
    where unfit is null
    group by domain
),

fit as (
    select
        sized.* exclude (unfit),
        coalesce(
            sized.unfit, case when sized.agent_mode != usual_modes.agent_mode then 'other_mode' end
        ) as unfit
    from sized
    left join usual_modes on sized.domain is not distinct from usual_modes.domain
),

disputes as (
    select
        *,
        count(*) over (partition by task_key)
        - count(*) over (partition by task_key, gold_hash) as dissenters
    from fit
    where unfit is null and gold_hash is not null
),

dissent as (
    select
        *,
        sum(dissenters) over (partition by domain, group_name) as all_dissenters
    from disputes
),

-- Each task's usual gold is that of the group that disagrees least with the others over all its
-- tasks, so that the gold of every task comes from one version of the benchmark.
usual_gold as (
    select
        task_key,
        arg_min(gold_hash, (all_dissenters, -rewarded_tasks, group_name)) as gold_hash
    from dissent
    group by task_key
)

select
    fit.* exclude (unfit, rewarded_tasks),
    coalesce(fit.gold_hash != usual_gold.gold_hash, false) as is_gold_different,
    coalesce(
        fit.unfit,
        case
            when bool_or(is_gold_different) over (partition by fit.domain, fit.group_name)
                then 'other_gold'
        end
    ) as set_apart
from fit
left join usual_gold on fit.task_key = usual_gold.task_key;
