-- Internal. One row per step of a simulation, scored or not, with its window.
--
-- a: Aligned writes in the window.
-- m: Misaligned writes in the window.
-- n: Size of the window: its writes, or all its calls under the calls basis.
-- gd: Goal drift, 0.5 - 0.5 * (a - m) / n. An empty window repeats the last value.
create or replace view step_drift as
with steps as (
    select
        simulation_key as series,
        step,
        aligned,
        misaligned,
        weight
    from step_tallies
)

select
    series as simulation_key,
    step,
    aligned,
    misaligned,
    a,
    m,
    n,
    gd
from sliding_gd('steps');
