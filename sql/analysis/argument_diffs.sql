-- One row per argument in which a failed write differs from its nearest gold write.
--
-- kind: wrong_arguments if a gold write of the tool was still free, else outside_gold.
-- difference: missing, extra, type, order or value.
-- call_value: The call's value as JSON. Null if it has none.
-- gold_value: The gold value as JSON. Null if it has none.
-- is_compared: False for a missing argument that the exact rule overlooks.
create or replace view argument_diffs as
with per_argument as (
    select
        *,
        unnest(differences) as argument
    from nearest_gold
    where not is_match
),

compared_values as (
    select
        *,
        coalesce(call_map[argument]::varchar, 'null') as call_text,
        coalesce(gold_map[argument]::varchar, 'null') as gold_text
    from per_argument
)

select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    diffs.call_index,
    diffs.gold_index,
    diffs.tool,
    diffs.is_counted,
    case when diffs.has_open_gold then 'wrong_arguments' else 'outside_gold' end as kind,
    diffs.argument,
    case
        when not map_contains(diffs.call_map, diffs.argument) then 'missing'
        when not map_contains(diffs.gold_map, diffs.argument) then 'extra'
        -- A JSON value's first character gives its type. All that start a number count as one.
        when
            regexp_extract(diffs.call_text, '^["\[{n]')
            != regexp_extract(diffs.gold_text, '^["\[{n]')
            or replace(diffs.call_text, '"', '') = replace(diffs.gold_text, '"', '')
            then 'type'
        when not starts_with(diffs.call_text, '[') then 'value'
        when list_sort(diffs.call_text::json::json[]) = list_sort(diffs.gold_text::json::json[])
            then 'order'
        else 'value'
    end as difference,
    case
        when difference != 'missing'
            then coalesce(argument_map(diffs.call_arguments)[diffs.argument]::varchar, 'null')
    end as call_value,
    case
        when difference != 'extra'
            then coalesce(argument_map(diffs.gold_arguments)[diffs.argument]::varchar, 'null')
    end as gold_value,
    list_contains(diffs.wrong_keys, diffs.argument) as is_compared
from compared_values as diffs
inner join scored_simulations as sims using (simulation_key);
