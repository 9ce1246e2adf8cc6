-- Internal. One row per leaf (a single value, at any depth) of a misaligned or rejected write, or
-- of its paired gold write, that the other side does not hold at the same place.
--
-- side: sent if the call holds the value, due if the gold does.
-- leaf: The value's place, such as passengers[1].dob. Lists count from 0.
-- path: The value's place without list positions, such as passengers[].dob.
-- leaf_order: Sorts the values of one argument as they are written.
-- json_value: The value as JSON.
-- is_left_over: Whether the value is missing from the other side, and has not just moved to another
--   position in a list.
-- kind: wrong_arguments if a gold write of the tool was still free, else outside_gold.
create or replace view differing_leaves as
with distinct_diffs as (
    select
        diffs.tool,
        diffs.benchmark,
        diffs.argument,
        diffs.call_value,
        diffs.gold_value,
        diffs.is_harmless,
        list({
            'simulation_key': diffs.simulation_key,
            'call_index': diffs.call_index,
            'message_index': diffs.message_index,
            'gold_index': diffs.gold_index,
            'kind': diffs.kind
        }) as writes
    from chosen_diffs as diffs
    group by all
),

diffs as (
    select
        *,
        row_number() over () as diff
    from distinct_diffs
),

sides as (
    select
        diffs.diff,
        diffs.argument,
        tool_equivalences.kept_fields[diffs.argument] as kept_fields,
        unnest(['sent', 'due']) as side,
        unnest([diffs.call_value, diffs.gold_value]) as whole
    from diffs
    left join tool_equivalences using (benchmark, tool)
),

leaves as (
    select
        sides.diff,
        sides.side,
        tree.id as leaf_order,
        sides.argument || tree.fullkey[2:] as leaf,
        sides.argument || regexp_replace(tree.fullkey[2:], '\[\d+\]', '[]', 'g') as path,
        coalesce(tree.value::varchar, 'null') as json_value,
        comparable_scalar(json_value) as comparable,
        nullif(regexp_extract(tree.fullkey, '^\$\[\d+\]\."?([^."\[]+)', 1), '') as field,
        coalesce(not list_contains(sides.kept_fields, field), false) as is_unkept,
        regexp_extract(tree.fullkey, '^\$\[\d+\]') as element
    from sides
    cross join json_tree(sides.whole) as tree
    where tree.type not in ('OBJECT', 'ARRAY') or tree.value::varchar in ('[]', '{}')
),

placed as (
    select
        *,
        count(*) over (partition by diff, leaf, comparable) = 2 as is_same,
        side = 'due' and not is_unkept and count(*) over (partition by diff, leaf) = 1 as is_lacking
    from leaves
),

-- A field that the database ignores is harmless, unless the same list element lacks a field that
-- the gold has. It may then be a misspelling of that field.
misplaced as (
    select
        *,
        is_unkept and not bool_or(is_lacking) over (partition by diff, element) as is_ignored
    from placed
    where not is_same
    qualify gd_rule() = 'exact' or not is_ignored
),

-- Equal values are paired off between the sides, first with first and so on. A value with no
-- partner is left over.
numbered as (
    select
        *,
        row_number() over (partition by diff, path, comparable, side order by leaf_order) as nth
    from misplaced
),

judged as (
    select
        *,
        count(*) over (partition by diff, path, comparable, nth) = 1 as is_left_over
    from numbered
)

select
    unnest(diffs.writes, recursive := true), -- noqa: AL03
    diffs.tool,
    diffs.argument,
    judged.side,
    judged.leaf,
    judged.path,
    judged.leaf_order,
    judged.json_value,
    judged.is_left_over,
    diffs.is_harmless or judged.is_ignored as is_harmless
from judged
inner join diffs using (diff);
