-- Internal. One row per failed write call whose tool has gold, with the gold write closest to it.
--
-- has_open_gold: Whether some gold write of the tool was still free when the call was made.
create or replace view nearest_gold as
with matches as (
    select * from write_matches
),

failed_pairs as (
    select
        write_pairs.*,
        takers.call_index as taken_by
    from write_pairs
    anti join matches using (simulation_key, call_index)
    left join matches as takers using (simulation_key, gold_index)
)

select
    * exclude (taken_by),
    bool_or(coalesce(taken_by > call_index, true)) over same_call as has_open_gold
from failed_pairs
window same_call as (partition by simulation_key, call_index)
qualify row_number() over (
    partition by simulation_key, call_index
    order by is_match desc, len(differences) asc, taken_by desc nulls first, gold_index asc
) = 1;
