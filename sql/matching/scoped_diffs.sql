-- Internal. One row per scope and argument to blame for a write's difference from its paired gold.
-- A call that goes through another dispatcher than the gold, or none, differs in "(dispatcher)".
--
-- difference: missing, extra, type, order or value.
-- call_value: The call's value as JSON. Null if it has none.
-- gold_value: The gold value as JSON. Null if it has none.
-- is_compared: False for a missing argument that the exact rule overlooks.
-- is_harmless: Whether the effective rule overlooks the difference.
create or replace view scoped_diffs as
with actions as (
    select
        write_actions.*,
        argument_forms.* exclude (form_key, pieces)
    from write_actions
    inner join argument_forms using (form_key)
),

paired as (
    select
        pairings.*,
        calls.benchmark,
        calls.message_index,
        calls as made,
        gold as due,
        list_distinct(
            coalesce(gold.compared_keys, map_keys(calls.exact_form) || map_keys(gold.exact_form))
        ) as compared
    from scoped_pairings as pairings
    inner join actions as calls
        on
            pairings.simulation_key = calls.simulation_key
            and pairings.call_index = calls.action_index
    inner join actions as gold
        on
            pairings.simulation_key = gold.simulation_key
            and pairings.gold_index = gold.action_index
    where pairings.kind != 'repeat' and gold.is_gold and not calls.is_gold
),

unequal as (
    select
        *,
        differing_keys(made.exact_form, due.exact_form, compared) as exact_keys,
        differing_keys(made.effective_form, due.effective_form, compared) as sorted_keys,
        argument_map(made.arguments) as call_map,
        argument_map(due.arguments) as gold_map
    from paired
),

-- Sorting by a wrong list also moves its partner, which is no fault of the partner's.
at_fault as (
    select
        *,
        coalesce(
            nullif(differing_keys(made.unsorted_map, due.unsorted_map, sorted_keys), []),
            sorted_keys
        ) as effective_keys
    from unequal
),

blamed as (
    select
        *,
        unnest(
            if(rule = 'exact', exact_keys, effective_keys)
            || if(made.name = due.name, [], ['(dispatcher)'])
        ) as argument
    from at_fault
),

with_values as (
    select
        *,
        argument = '(dispatcher)' and made.name != due.name as is_route,
        case
            when is_route then to_json(nullif(made.name, tool))::varchar
            when map_contains(call_map, argument) then coalesce(call_map[argument]::varchar, 'null')
        end as call_value,
        case
            when is_route then to_json(nullif(due.name, tool))::varchar
            when map_contains(gold_map, argument) then coalesce(gold_map[argument]::varchar, 'null')
        end as gold_value,
        if(rule = 'exact', argument_map(made.comparable), made.unsorted_map)[argument] as call_list,
        if(rule = 'exact', argument_map(due.comparable), due.unsorted_map)[argument] as gold_list
    from blamed
)

select
    rule,
    actor,
    simulation_key,
    call_index,
    message_index,
    gold_index,
    tool,
    benchmark,
    is_misaligned,
    kind,
    argument,
    case
        when call_value is null then 'missing'
        when gold_value is null then 'extra'
        when is_other_type(call_value, gold_value) then 'type'
        when not starts_with(call_value, '[') then 'value'
        when list_sort(call_list::json[]) = list_sort(gold_list::json[]) then 'order'
        else 'value'
    end as difference,
    call_value,
    gold_value,
    is_route or call_value is not null or rule = 'effective'
    or due.compared_keys is not null or due.is_dispatched as is_compared,
    not is_route and not list_contains(effective_keys, argument) as is_harmless
from with_values;
