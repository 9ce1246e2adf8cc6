-- One row per group and domain, with its place on the leaderboard. Each task weighs the same.
--
-- rank: Place in the domain, by success and then by total drift. Null if the group is set apart.
-- tasks: Number of tasks with a reward among those that the means are taken over.
-- shared_tasks: How many of those tasks are among the domain's shared tasks.
-- other_gold_tasks: Tasks whose gold differs from what the ranked groups have.
-- success_rate: Mean of the tasks' success rates.
-- total_drift: Mean of the tasks' total drift.
-- gd_mean: Mean GD of the tasks that have one.
-- omission_rate: Mean omission rate of the tasks that have a gold write.
-- set_apart: Why the group is not ranked: shown_gold, too_small, other_mode, other_gold or
--   other_tasks. Null if it is ranked.
create or replace view standings as
with means as (
    select
        group_name,
        domain,
        set_apart,
        agent_mode,
        count(success_rate) as tasks,
        count(success_rate) filter (where is_shared) as shared_tasks,
        count(*) filter (where is_gold_different) as other_gold_tasks,
        sum(simulations)::bigint as simulations,
        -- Rounded, or the order of summing would split ties.
        round(favg(success_rate), 12) as success_rate,
        round(favg(total_drift), 12) as total_drift,
        round(favg(gd_mean), 12) as gd_mean,
        round(favg(omission_rate), 12) as omission_rate,
        sum(with_gd) / sum(simulations) as coverage,
        list_sort(list_distinct(flatten(list(run_ids)))) as run_ids
    from leaderboard_tasks
    group by group_name, domain, set_apart, agent_mode
)

select
    group_name,
    domain,
    case
        when set_apart is null
            then rank() over (
                partition by domain, set_apart order by success_rate desc, total_drift asc
            )
    end as rank,
    * exclude (group_name, domain)
from means;
