-- One row per task whose success or total drift differs between gd_a and gd_b.
--
-- direction: broken or fixed if B succeeds less or more often. Otherwise more drift or less drift.
-- place: 1 for the task that moved most in its direction, by success and then by total drift.
-- tasks_in_direction: Number of tasks that moved in this direction.
-- is_gold_different: Whether the sides were graded against different gold actions.
create or replace view moved_tasks as
with changes as (
    select
        *,
        coalesce(round(success_rate_b - success_rate_a, 12), 0) as success_change,
        coalesce(round(total_drift_b - total_drift_a, 12), 0) as drift_change,
        case
            when success_change < 0 then 'broken'
            when success_change > 0 then 'fixed'
            when drift_change > 0 then 'more drift'
            when drift_change < 0 then 'less drift'
        end as direction
    from compared_tasks
)

select
    * exclude (success_change, drift_change),
    row_number() over (
        partition by comparison, direction
        order by
            abs(success_change) desc,
            drift_change * case when direction in ('broken', 'more drift') then 1 else -1 end desc,
            domain asc, try_cast(task_id as bigint) asc, task_id asc
    ) as place,
    count(*) over (partition by comparison, direction) as tasks_in_direction
from changes
where direction is not null;
