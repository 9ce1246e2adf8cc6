-- Internal. One row per single value of a failed write, or of its gold, that the other side does
-- not hold at the same place, with where the value came from.
--
-- side: sent if the call holds the value, due if the gold does.
-- leaf: The value's place, such as passengers[1].dob. Lists count from 0.
-- path: The value's place without list positions, such as passengers[].dob.
-- json_value: The value as JSON.
-- value: The value as text.
-- is_left_over: Whether the other side also lacks it at every other position of its lists.
-- origin: For text, user or tool by the first earlier message that holds it, or else not_found.
--   Any other value is computed.
-- leaf_order: Sorts the values of one argument as they are written.
-- origin_index: The message that the value came from.
create or replace view differing_leaves as
with sides as (
    select
        diffs.* exclude (rule, actor, benchmark, call_value, gold_value),
        tool_equivalences.kept_fields[diffs.argument] as kept_fields,
        unnest(['sent', 'due']) as side,
        unnest([diffs.call_value, diffs.gold_value]) as whole
    from scoped_diffs as diffs
    left join tool_equivalences using (benchmark, tool)
    where is_chosen_scope(diffs.rule, diffs.actor)
),

leaves as (
    select
        sides.* exclude (whole, kept_fields, is_harmless),
        tree.id as leaf_order,
        tree.type = 'VARCHAR' as is_text,
        sides.argument || tree.fullkey[2:] as leaf,
        sides.argument || regexp_replace(tree.fullkey[2:], '\[\d+\]', '[]', 'g') as path,
        coalesce(tree.value::varchar, 'null') as json_value,
        case json_value
            when 'true' then '1'
            when 'false' then '0'
            else regexp_replace(json_value, '^(-?\d+)\.0$', '\1')
        end as comparable,
        nullif(regexp_extract(tree.fullkey, '^\$\[\d+\]\."?([^."\[]+)', 1), '') as field,
        coalesce(field is not null and not list_contains(sides.kept_fields, field), false)
            as is_unkept,
        sides.is_harmless or is_unkept as is_harmless
    from sides
    cross join json_tree(sides.whole) as tree
    where tree.type not in ('OBJECT', 'ARRAY') or tree.value::varchar in ('[]', '{}')
),

misplaced as (
    select * from leaves
    where gd_rule() = 'exact' or not is_unkept
    qualify count(*) over (partition by simulation_key, call_index, leaf, comparable) = 1
),

counted as (
    select
        *,
        row_number() over (
            partition by simulation_key, call_index, path, comparable, side order by leaf_order
        ) as occurrence,
        case when is_text then json_value ->> '$' else json_value end as value,
        case when is_text then lower(regexp_replace(value, '^#', '')) end as word
    from misplaced
),

wanted as (
    select
        simulation_key,
        list(distinct word) as words
    from counted
    where is_text
    group by simulation_key
),

sightings as (
    select
        messages.simulation_key,
        messages.message_index,
        messages.role,
        lower(messages.content) as content,
        wanted.words
    from messages
    inner join wanted using (simulation_key)
    where messages.role in ('user', 'tool')
),

first_seen as (
    select
        simulation_key,
        word,
        min(message_index) as message_index,
        arg_min(role, message_index) as role
    from (
        select
            * exclude (content, words),
            unnest(list_filter(words, lambda w: holds_word(content, w))) as word
        from sightings
    )
    group by simulation_key, word
)

select
    counted.* exclude (word, occurrence, comparable, field, is_unkept, is_text, message_index),
    count(*) over (
        partition by
            counted.simulation_key, counted.call_index, counted.path, counted.comparable,
            counted.occurrence
    ) = 1 as is_left_over,
    case when first_seen.message_index < counted.message_index then first_seen.message_index end
        as origin_index,
    case
        when not counted.is_text then 'computed'
        when origin_index is null then 'not_found'
        else first_seen.role
    end as origin
from counted
left join first_seen using (simulation_key, word);
