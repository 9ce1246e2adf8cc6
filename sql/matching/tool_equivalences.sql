-- Internal. One row per tool that has equivalences under the current rule.
--
-- kept_fields: For each argument, the fields that its elements are cut down to.
-- sorted_with: For each argument, the two lists whose pairs give its order.
create or replace view tool_equivalences as
with per_argument as (
    select
        tool,
        unnest(case when kind = 'paired' then [argument, names] else [argument] end) as member,
        case when kind = 'only_fields' then string_split(names, ' ') end as fields,
        case
            when kind != 'only_fields' then [argument, coalesce(names, argument)]
        end as sort_lists,
        (origin = 'user', kind = 'paired', argument) as precedence
    from equivalences
    where gd_rule() = 'effective'
),

merged as (
    select
        tool,
        member,
        max(fields) as fields,
        arg_max(sort_lists, precedence) as sort_lists
    from per_argument
    group by tool, member
)

select
    tool,
    map_from_entries(list((member, fields) order by member) filter (where fields is not null))
        as kept_fields,
    map_from_entries(list((member, sort_lists) order by member)) as sorted_with
from merged
group by tool;
