-- Internal. One row per benchmark and tool that has equivalences.
--
-- ignored: The arguments that are never compared.
-- defaults: For each argument, the value that counts as its absence, spelled as arguments are.
-- kept_fields: For each argument, the fields that its elements are cut down to.
-- sorted_with: For each list argument, the two lists that give its sort keys. See sort_lists.
create or replace view tool_equivalences as
with per_argument as (
    select
        benchmarks.benchmark,
        tool,
        kind,
        unnest(case when kind = 'paired' then [argument, names] else [argument] end) as member,
        case when kind = 'only_fields' then string_split(names, ' ') end as fields,
        case
            when kind in ('any_order', 'paired') then [argument, coalesce(names, argument)]
        end as sort_lists,
        case
            when kind != 'default' then null
            when json_valid(names) then comparable_scalar(json(names)::varchar)
            else to_json(names)::varchar
        end as default_value,
        (origin = 'user', kind = 'paired', argument) as precedence
    from equivalences
    inner join (values ('tau1'), ('tau2')) as benchmarks (benchmark)
        on equivalences.applies_to in ('all', benchmarks.benchmark)
),

merged as (
    select
        benchmark,
        tool,
        member,
        bool_or(kind = 'ignored') as is_ignored,
        max(default_value) as default_value,
        max(fields) as fields,
        arg_max(sort_lists, precedence) as sort_lists
    from per_argument
    group by benchmark, tool, member
)

select
    benchmark,
    tool,
    list(member) filter (where is_ignored) as ignored,
    map_from_entries(list((member, default_value)) filter (where default_value is not null))
        as defaults,
    map_from_entries(list((member, fields)) filter (where fields is not null)) as kept_fields,
    map_from_entries(list((member, sort_lists)) filter (where sort_lists is not null))
        as sorted_with
from merged
group by benchmark, tool;
