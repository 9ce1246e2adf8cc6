-- Internal. One row per simulation with a counted call: its gd_mean under the calls basis.
--
-- calls: Tool calls.
create or replace view call_basis_gd as
with steps as (
    select
        simulation_key as series,
        call_index as step,
        is_aligned::integer as aligned,
        is_misaligned::integer as misaligned,
        1 as weight
    from judged_calls
    where is_counted
)

select
    series as simulation_key,
    count(*) as calls,
    round(favg(gd), 12) as gd_mean
from sliding_gd('steps')
group by series;
