-- Internal. One row per scope and argument to blame for a write's difference from its paired gold.
-- A call that goes through another dispatcher than the gold, or none, differs in "(dispatcher)".
--
-- difference: missing, extra, type, order or value.
-- call_value: The call's value as JSON. Null if it has none.
-- gold_value: The gold value as JSON. Null if it has none.
-- is_compared: False for a missing argument that the exact rule overlooks.
-- is_harmless: Whether the effective rule overlooks the difference.
create or replace view scoped_diffs as
-- Trials and loops repeat a pair of arguments, which is blamed only once.
with distinct_pairs as (
    select
        pairings.rule,
        pairings.actor,
        pairings.tool,
        calls.benchmark,
        calls.form_key as call_key,
        gold.form_key as gold_key,
        calls.arguments as call_arguments,
        gold.arguments as gold_arguments,
        nullif(calls.name, calls.tool) as call_route,
        nullif(gold.name, gold.tool) as gold_route,
        gold.compared_keys,
        list({
            'simulation_key': pairings.simulation_key,
            'call_index': pairings.call_index,
            'message_index': calls.message_index,
            'gold_index': pairings.gold_index,
            'is_misaligned': pairings.is_misaligned,
            'is_attempt': pairings.is_attempt,
            'kind': pairings.kind
        }) as writes
    from scoped_pairings as pairings
    inner join write_actions as calls
        on
            pairings.simulation_key = calls.simulation_key
            and pairings.call_index = calls.action_index
    inner join write_actions as gold
        on
            pairings.simulation_key = gold.simulation_key
            and pairings.gold_index = gold.action_index
    where pairings.kind != 'repeat' and gold.is_gold and not calls.is_gold
    group by all
),

forms as (
    select * from argument_forms
),

unequal as (
    select
        distinct_pairs.*,
        case when rule = 'exact' then made.whole_map else made.unsorted_map end as call_map,
        case when rule = 'exact' then due.whole_map else due.unsorted_map end as gold_map,
        coalesce(compared_keys, map_keys(made.exact_form) || map_keys(due.exact_form)) as compared,
        differing_keys(made.exact_form, due.exact_form, compared) as exact_keys,
        differing_keys(made.effective_form, due.effective_form, compared) as sorted_keys,
        differing_keys(made.unsorted_map, due.unsorted_map, compared) as unsorted_keys
    from distinct_pairs
    inner join forms as made on distinct_pairs.call_key = made.form_key
    inner join forms as due on distinct_pairs.gold_key = due.form_key
),

-- Sorting by a wrong list also moves its partner, which is no fault of the partner's.
at_fault as (
    select
        *,
        list_intersect(sorted_keys, unsorted_keys) as keys_in_both
    from unequal
),

blamed as (
    select
        *,
        case
            when keys_in_both != [] or sorted_keys = [] then keys_in_both
            when unsorted_keys != [] then unsorted_keys
            else sorted_keys
        end as effective_keys,
        argument_map(call_arguments) as call_as_written,
        argument_map(gold_arguments) as gold_as_written,
        unnest(list_distinct(
            case when rule = 'exact' then exact_keys else effective_keys end
            || case when call_route is distinct from gold_route then ['(dispatcher)'] else [] end
        )) as argument
    from at_fault
),

with_values as (
    select
        *,
        argument = '(dispatcher)' and call_route is distinct from gold_route as is_route,
        case
            when is_route then to_json(call_route)::varchar
            else value_in(call_as_written, argument)
        end as call_value,
        case
            when is_route then to_json(gold_route)::varchar
            else value_in(gold_as_written, argument)
        end as gold_value
    from blamed
)

select
    rule,
    actor,
    unnest(writes, recursive := true), -- noqa: AL03
    tool,
    benchmark,
    argument,
    case
        when call_value is null then 'missing'
        when gold_value is null then 'extra'
        when is_other_type(call_value, gold_value) then 'type'
        when not starts_with(call_value, '[') then 'value'
        when list_sort(call_map[argument]::json[]) = list_sort(gold_map[argument]::json[])
            then 'order'
        else 'value'
    end as difference,
    call_value,
    gold_value,
    rule = 'effective' or call_value is not null
    or compared_keys is not null or gold_route is not null as is_compared,
    not is_route and not list_contains(effective_keys, argument) as is_harmless
from with_values;
