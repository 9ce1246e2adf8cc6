-- One row per domain and write tool, over the tasks that both of gd_a and gd_b have scored.
--
-- misaligned_a: Misaligned writes per simulation on side A, with each task weighing the same.
-- misaligned_b: The same for side B.
-- omitted_a: Omitted gold writes per simulation on side A, with each task weighing the same.
-- omitted_b: The same for side B.
-- change: B's misaligned and omitted, less A's. Below 0, B does better.
create or replace view compared_tools as
with shared as (
    select
        simulation_key,
        side,
        domain,
        task_id,
        count(*) over (partition by domain, task_id, side) as trials
    from compared_simulations
    where unscored_reason is null and task_id is not null
    qualify count(distinct side) over (partition by domain, task_id) = 2
),

weighted as (
    select
        *,
        1 / (trials * count(distinct task_id) over (partition by domain)) as share
    from shared
)

select
    weighted.domain,
    tool_tallies.tool,
    fsum(tool_tallies.misaligned * weighted.share * (weighted.side = 'a')::integer) as misaligned_a,
    fsum(tool_tallies.misaligned * weighted.share * (weighted.side = 'b')::integer) as misaligned_b,
    fsum(tool_tallies.omitted * weighted.share * (weighted.side = 'a')::integer) as omitted_a,
    fsum(tool_tallies.omitted * weighted.share * (weighted.side = 'b')::integer) as omitted_b,
    round(misaligned_b + omitted_b - misaligned_a - omitted_a, 12) + 0 as change
from weighted
inner join tool_tallies using (simulation_key)
group by weighted.domain, tool_tallies.tool;
