-- Internal. One row per write call and gold write of the same tool in one simulation.
--
-- call_map: The call's arguments as the rule compares them.
-- gold_map: The gold action's arguments as the rule compares them.
-- call_arguments: The arguments of the call's tool, as written.
-- gold_arguments: The arguments of the gold action's tool, as written.
-- wrong_keys: The arguments that the rule compares and that differ.
-- differences: The wrong_keys, and gold arguments that the call lacks and the exact rule overlooks.
-- is_match: Whether the call passes the rule's comparison with the gold action.
create or replace view write_pairs as
with attempts as (
    select *
    from typed_calls
    where is_actors and is_write
),

pairs as (
    select
        calls.simulation_key,
        calls.tool,
        calls.call_index,
        gold.gold_index,
        calls.is_counted,
        calls.name = gold.name as is_same_name,
        calls.compared as call_map,
        gold.compared as gold_map,
        coalesce(calls.inner_arguments, calls.arguments) as call_arguments,
        coalesce(gold.inner_arguments, gold.arguments) as gold_arguments,
        gold.compare_args,
        -- A dispatcher's inner arguments are one value of the outer call, so they go together.
        case
            when gold.inner_arguments is null then gold.compare_args
            when not list_contains(gold.compare_args, 'arguments') then []
        end as named_keys,
        gold.inner_arguments is null and gd_rule() = 'exact' as overlooks_missing
    from with_comparable_arguments('attempts') as calls
    inner join with_comparable_arguments('gold_writes') as gold using (simulation_key, tool)
),

differing as (
    select
        *,
        differing_keys(
            call_map,
            gold_map,
            list_distinct(coalesce(named_keys, map_keys(call_map) || map_keys(gold_map)))
        ) as differences
    from pairs
)

select
    simulation_key,
    tool,
    call_index,
    gold_index,
    is_counted,
    call_map,
    gold_map,
    call_arguments,
    gold_arguments,
    differences,
    case
        when overlooks_missing and compare_args is null
            then list_filter(differences, lambda k: map_contains(call_map, k))
        else differences
    end as wrong_keys,
    is_same_name and len(wrong_keys) = 0 as is_match
from differing;
