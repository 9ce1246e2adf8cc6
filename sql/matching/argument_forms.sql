-- Internal. One row per form: a distinct tool and arguments of a write, normalised for each rule.
-- Parsing is the main cost of matching, and trials and loops repeat their arguments, so each form
-- is parsed once.
--
-- whole_map: Each argument's JSON text, with equal values spelled alike.
-- exact_form: A digest of each argument.
-- unsorted_map: The arguments under the effective rule, before any list is sorted.
-- unsorted_form: A digest of each argument in unsorted_map.
-- effective_form: A digest of each argument under the effective rule.
-- pieces: Digests of the values, at any depth, in the first 10,000 characters of the arguments.
--   They tell which of two wrong calls is closer to the gold.
create or replace view argument_forms as
with distinct_arguments as (
    select
        form_key,
        any_value(tool) as tool,
        any_value(benchmark) as benchmark,
        any_value(comparable) as comparable
    from write_actions
    group by form_key
),

parsed as (
    select
        *,
        tool_equivalences.tool is not null as has_equivalences,
        argument_map(comparable) as whole_map
    from distinct_arguments
    left join tool_equivalences using (benchmark, tool)
),

thinned as (
    select
        *,
        drop_idle_arguments(whole_map, ignored, defaults) as active_map,
        digests(whole_map) as exact_form
    from parsed
),

cut as (
    select
        *,
        cut_to_fields(active_map, kept_fields) as unsorted_map
    from thinned
),

sorted as (
    select
        *,
        case
            when has_equivalences then digests(sort_lists(unsorted_map, sorted_with))
            else exact_form
        end as effective_form,
        case when has_equivalences then digests(unsorted_map) else exact_form end as unsorted_form
    from cut
)

select
    form_key,
    tool,
    whole_map,
    exact_form,
    unsorted_map,
    unsorted_form,
    effective_form,
    list_distinct(list_transform(
        string_split_regex(left(comparable, 10000), '[\[\]{},]+'), lambda p: text_digest(p)
    )) as pieces
from sorted;
