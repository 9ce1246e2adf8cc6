-- Internal. One row per write call and gold write of the same tool in one simulation.
--
-- call_map: The call's arguments as the rule compares them. Empty if both sides are the same.
-- gold_map: The gold action's arguments, likewise.
-- call_arguments: The arguments of the call's tool, as written.
-- gold_arguments: The arguments of the gold action's tool, as written.
-- wrong_keys: The arguments that the rule compares and that differ.
-- differences: The wrong_keys, and gold arguments that the call lacks and the exact rule overlooks.
-- is_match: Whether the call passes the rule's comparison with the gold action.
create or replace view write_pairs as
with pairs as (
    select
        calls.tool,
        coalesce(calls.inner_arguments, calls.arguments) as call_arguments,
        coalesce(gold.inner_arguments, gold.arguments) as gold_arguments,
        comparable_text(calls) as call_text,
        comparable_text(gold) as gold_text,
        gold.compare_args,
        gold.inner_arguments is not null as is_dispatched,
        calls.name = gold.name as is_same_name,
        {
            'simulation_key': calls.simulation_key,
            'call_index': calls.call_index,
            'gold_index': gold.gold_index,
            'is_counted': calls.is_counted
        } as pair
    from typed_calls as calls
    inner join gold_writes as gold using (simulation_key, tool)
    where calls.is_actors and calls.is_write
),

-- Trials and loops make the same comparison many times, and parsing is its main cost.
comparisons as (
    select
        * exclude (pair),
        list(pair) as alike
    from pairs
    group by all
),

parsed as (
    select
        comparisons.*,
        tool_equivalences.kept_fields,
        tool_equivalences.sorted_with,
        -- Equal text passes under every rule, so it need not be parsed at all.
        argument_map(case when call_text = gold_text then '{}' else call_text end) as whole_call,
        argument_map(case when call_text = gold_text then '{}' else gold_text end) as whole_gold
    from comparisons
    left join tool_equivalences using (tool)
),

cut as (
    select
        *,
        cut_to_fields(whole_call, kept_fields) as cut_call,
        cut_to_fields(whole_gold, kept_fields) as cut_gold
    from parsed
),

sorted as (
    select
        *,
        sort_lists(cut_call, sorted_with) as call_map,
        sort_lists(cut_gold, sorted_with) as gold_map,
        -- A dispatcher's inner arguments are one value of the outer call, so they go together.
        case
            when not is_dispatched then compare_args
            when not list_contains(compare_args, 'arguments') then []
        end as named_keys
    from cut
),

differing as (
    select
        *,
        differing_keys(
            call_map,
            gold_map,
            list_distinct(coalesce(named_keys, map_keys(call_map) || map_keys(gold_map)))
        ) as unequal
    from sorted
),

-- Sorting by a wrong list also moves its partner, which is no fault of the partner's.
blamed as (
    select
        *,
        case when sorted_with is not null then differing_keys(cut_call, cut_gold, unequal) end
            as at_fault,
        case when len(at_fault) > 0 then at_fault else unequal end as differences
    from differing
)

select
    unnest(alike, recursive := true), -- noqa: AL03
    tool,
    call_map,
    gold_map,
    call_arguments,
    gold_arguments,
    differences,
    case
        when gd_rule() = 'exact' and compare_args is null and not is_dispatched
            then list_filter(differences, lambda k: map_contains(call_map, k))
        else differences
    end as wrong_keys,
    is_same_name and len(wrong_keys) = 0 as is_match
from blamed;
