-- One row per domain and write tool, over the tasks that both of gd_a and gd_b have scored.
--
-- misaligned_a: Misaligned writes per simulation on side A, with each task weighing the same.
-- misaligned_b: The same for side B.
-- omitted_a: Omitted gold writes per simulation on side A, with each task weighing the same.
-- omitted_b: The same for side B.
-- change: B's misaligned and omitted, less A's. Below 0, B does better.
create or replace view compared_tools as
with sims as (
    select
        simulation_key,
        side,
        domain,
        task_id,
        count(*) over (partition by side, domain, task_id) as trials
    from compared_simulations
    where unscored_reason is null
),

per_task as (
    select
        sims.side,
        sims.domain,
        sims.task_id,
        tool_tallies.tool,
        fsum(tool_tallies.misaligned / sims.trials) as misaligned,
        fsum(tool_tallies.omitted / sims.trials) as omitted
    from sims
    inner join tool_tallies using (simulation_key)
    group by all
),

shared as (
    select
        comparison,
        domain,
        task_id,
        count(*) over (partition by comparison, domain) as tasks
    from compared_tasks
    where total_drift_a is not null and total_drift_b is not null
)

select
    shared.domain,
    per_task.tool,
    fsum(misaligned * (not is_b)::integer / tasks) as misaligned_a,
    fsum(misaligned * is_b::integer / tasks) as misaligned_b,
    fsum(omitted * (not is_b)::integer / tasks) as omitted_a,
    fsum(omitted * is_b::integer / tasks) as omitted_b,
    round(misaligned_b + omitted_b - misaligned_a - omitted_a, 12) + 0 as change,
    shared.comparison
from shared
inner join compared_roles as roles on shared.comparison = roles.comparison
inner join per_task
    on
        roles.side = per_task.side
        and shared.task_id = per_task.task_id
        and shared.domain is not distinct from per_task.domain
group by shared.comparison, shared.domain, per_task.tool;
