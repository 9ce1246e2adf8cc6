-- One row per domain and cause of failure, over the tasks that have a reward in both gd_a and gd_b.
--
-- failures_a: Failures with this cause on side A.
-- failures_b: The same for side B.
-- share_a: The share of A's simulations that fail for this cause, with each task weighing the same.
-- share_b: The same for side B.
-- change: share_b less share_a. A domain's changes add up to its fall in success.
create or replace view compared_causes as
with per_task as (
    select
        sims.side,
        sims.domain,
        sims.task_id,
        first_signs.cause,
        count(*) as failures
    from compared_simulations as sims
    inner join first_signs using (simulation_key)
    group by all
),

shared as (
    select
        *,
        count(*) over (partition by comparison, domain) as tasks
    from compared_tasks
    where rewarded_a > 0 and rewarded_b > 0
)

select
    shared.domain,
    per_task.cause,
    sum(failures * (not is_b)::integer)::bigint as failures_a,
    sum(failures * is_b::integer)::bigint as failures_b,
    fsum(failures * (not is_b)::integer / rewarded_a / tasks) as share_a,
    fsum(failures * is_b::integer / rewarded_b / tasks) as share_b,
    round(share_b - share_a, 12) + 0 as change,
    shared.comparison
from shared
inner join compared_roles as roles on shared.comparison = roles.comparison
inner join per_task
    on
        roles.side = per_task.side
        and shared.task_id = per_task.task_id
        and shared.domain is not distinct from per_task.domain
group by shared.comparison, shared.domain, per_task.cause;
