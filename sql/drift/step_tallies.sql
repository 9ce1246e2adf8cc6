-- Internal. One row per step of a simulation, with what it adds to a window.
--
-- aligned: Writes that take a gold write.
-- weight: What the step adds to n, the size of the window.
create or replace view step_tallies as
with contributions as (
    select
        simulation_key,
        step,
        is_aligned,
        is_misaligned
    from call_steps
    union all
    -- A turn is a step even when it makes no write.
    select
        simulation_key,
        unnest(generate_series(1, turns)) as step,
        null as is_aligned,
        null as is_misaligned
    from simulations
    where gd_basis() = 'turns'
)

select
    simulation_key,
    step,
    count(*) filter (where is_aligned) as aligned,
    count(*) filter (where is_misaligned) as misaligned,
    count(is_aligned) as weight
from contributions
group by simulation_key, step;
