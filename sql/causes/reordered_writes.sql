-- Internal. One row per simulation in which the agent's misaligned writes equal its omitted gold
-- writes once every list is sorted. Lists that any equivalence pairs stay in their pairs.
create or replace view reordered_writes as
with unmatched as (
    select
        simulation_key,
        is_gold,
        action_index
    from scoped_mismatches
    where rule = 'effective' and actor = 'agent' and (is_misaligned or is_gold)
),

-- Only lists can be out of order, which spares most of the parsing.
candidates as (
    select write_actions.*
    from write_actions
    semi join unmatched using (simulation_key, is_gold, action_index)
    window same_simulation as (partition by simulation_key)
    qualify
        sum(if(is_gold, 1, -1)) over same_simulation = 0
        and bool_and(contains(comparable, '[')) over same_simulation
),

paired_lists as (
    select
        tool,
        arg_max(sorted_with, cardinality(sorted_with)) as partners
    from tool_equivalences
    group by tool
),

sorted as (
    select
        candidates.simulation_key,
        candidates.is_gold,
        candidates.name,
        candidates.tool,
        argument_forms.unsorted_map,
        map_from_entries(list_transform(
            map_keys(argument_forms.unsorted_map),
            lambda k: (k, coalesce(paired_lists.partners[k], [k, k]))
        )) as sorted_with
    from candidates
    inner join argument_forms using (form_key)
    left join paired_lists using (tool)
),

balances as (
    select
        simulation_key,
        sum(if(is_gold, 1, -1)) as balance
    from sorted
    group by simulation_key, name, tool, digests(sort_lists(unsorted_map, sorted_with))
)

select simulation_key
from balances
group by simulation_key
having bool_and(balance = 0);
