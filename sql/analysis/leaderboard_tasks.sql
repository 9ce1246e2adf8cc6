-- One row per group, domain and task that the leaderboard counts: the domain's shared tasks for a
-- ranked group, and all of its own for one that is set apart.
--
-- set_apart: Why the group is not ranked: shown_gold, too_small, other_mode (solo among groups
--   that are not, or the reverse), other_gold or other_tasks. Null if it is ranked.
-- is_shared: Whether the task is one of those that the domain's groups are ranked on.
-- total_drift: Mean of total_drift over the scored trials.
-- gd_mean: Mean of gd_mean over the trials that have one.
-- omission_rate: Mean of omission_rate over the trials that have one.
create or replace view leaderboard_tasks as
with tasks_of_groups as (
    select * from comparable_tasks
),

held as (
    select
        domain,
        group_name,
        task_key,
        count(*) over (partition by task_key) as holders
    from tasks_of_groups
    where set_apart is null and success_rate is not null
),

-- Order the groups from the most typical set of tasks to the least. Groups with the same set of
-- tasks are adjacent.
queue as (
    select
        domain,
        list(task_key) as task_keys,
        row_number() over (
            partition by domain
            order by sum(holders - 1) desc, count(*) desc, list_sort(list(task_key)), group_name
        ) as place
    from held
    group by domain, group_name
),

-- A task's reach is the largest n for which the first n groups in that order all have the task.
reaches as (
    select
        domain,
        task_key,
        max(place) as reach
    from (
        select * from (select domain, place, unnest(task_keys) as task_key from queue)
        qualify place = row_number() over (partition by task_key order by place)
    )
    group by domain, task_key
),

choices as (
    select
        domain,
        reach,
        sum(count(*)) over (partition by domain order by reach desc) as tasks
    from reaches
    group by domain, reach
    qualify tasks >= fewest_ranked_tasks()
),

-- Each reach is a choice of groups and of the tasks that they share. Find the one with the most
-- groups times tasks, preferring two groups or more. Then allow any choice with at least four
-- fifths as many tasks, to let more groups in.
affordable as (
    select * from choices
    qualify 5 * tasks >= 4 * arg_max(tasks, (reach > 1, reach * tasks, tasks)) over (
        partition by domain
    )
),

chosen as (
    select domain, max(reach) as reach, min(tasks) as tasks from affordable
    group by domain
),

shared as (
    select
        reaches.task_key,
        chosen.tasks
    from reaches
    inner join chosen on reaches.domain is not distinct from chosen.domain
    where reaches.reach >= chosen.reach
),

judged as (
    select
        own.* exclude (set_apart),
        shared.task_key is not null as is_shared,
        coalesce(
            own.set_apart,
            case
                when
                    count(own.success_rate) filter (where is_shared) over pool
                    is distinct from max(shared.tasks) over pool
                    then 'other_tasks'
            end
        ) as set_apart
    from tasks_of_groups as own
    left join shared on own.task_key = shared.task_key
    window pool as (partition by own.domain, own.group_name)
)

select * from judged
where is_shared or set_apart is not null;
