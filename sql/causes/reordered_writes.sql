-- Internal. One row per simulation in which the agent's misaligned writes equal its omitted gold
-- writes once every list is sorted. Two lists that an equivalence pairs, for either benchmark, are
-- sorted together.
create or replace view reordered_writes as
with unmatched as (
    select
        simulation_key,
        is_gold,
        name,
        tool,
        form_key
    from scoped_mismatches
    where rule = 'effective' and actor = 'agent' and (is_misaligned or is_gold)
),

-- Most failures are ruled out by their counts, before any list is sorted.
balanced as (
    select simulation_key from unmatched
    group by simulation_key
    having count(*) = 2 * count(*) filter (where is_gold)
),

candidates as (
    select * from unmatched
    semi join balanced using (simulation_key)
),

paired_lists as (
    select
        tool,
        arg_max(sorted_with, cardinality(sorted_with)) as partners
    from tool_equivalences
    group by tool
),

orders as (
    select
        argument_forms.form_key,
        argument_forms.unsorted_map,
        map_from_entries(list_transform(
            map_keys(argument_forms.unsorted_map),
            lambda k: (k, coalesce(paired_lists.partners[k], [k, k]))
        )) as sorted_with
    from argument_forms
    left join paired_lists using (tool)
    semi join candidates using (form_key)
),

sorted as materialized (
    select
        form_key,
        text_digest(digests(sort_lists(unsorted_map, sorted_with))) as digest
    from orders
),

balances as (
    select
        candidates.simulation_key,
        count(*) = 2 * count(*) filter (where candidates.is_gold) as is_balanced
    from candidates
    inner join sorted using (form_key)
    group by candidates.simulation_key, candidates.name, candidates.tool, sorted.digest
)

select simulation_key
from balances
group by simulation_key
having bool_and(is_balanced);
