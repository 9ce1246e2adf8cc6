-- Internal. One row per write call and gold write of the same tool in one simulation, compared.
--
-- is_agents: Whether both are the agent's.
-- is_exact_match: Whether the call passes the official comparison.
-- is_effective_match: Whether it passes that of the effective rule, were it not rejected.
-- distance: How far apart the two are: arguments that differ, then values inside them.
create or replace view write_pairs as
with actions as (
    select
        write_actions.* exclude (arguments, comparable),
        argument_forms.exact_form,
        argument_forms.effective_form,
        argument_forms.pieces,
        map_values(argument_forms.exact_form) as exact_digests,
        list_sort(map_values(argument_forms.effective_form)) as effective_digests
    from write_actions
    inner join argument_forms using (form_key)
)

select
    calls.simulation_key,
    calls.tool,
    calls.action_index as call_index,
    gold.action_index as gold_index,
    calls.is_agents and gold.is_agents as is_agents,
    calls.is_rejected,
    gold.strictness,
    calls.name = gold.name and case
        when calls.form_key = gold.form_key then true
        when gold.compared_keys is not null
            then differing_keys(calls.exact_form, gold.exact_form, gold.compared_keys) = []
        -- The official comparison looks only at the arguments that the call has.
        else not gold.is_dispatched and list_has_all(gold.exact_digests, calls.exact_digests)
    end as is_exact_match,
    calls.name = gold.name and case
        when gold.compared_keys is null then calls.effective_digests = gold.effective_digests
        -- Sorting by a partner that is not compared must not part two equal lists.
        when is_exact_match then true
        else differing_keys(calls.effective_form, gold.effective_form, gold.compared_keys) = []
    end as is_effective_match,
    1e6::bigint * unshared(calls.effective_digests, gold.effective_digests)
    + unshared(calls.pieces, gold.pieces) as distance
from actions as calls
inner join actions as gold using (simulation_key, tool)
where gold.is_gold and not calls.is_gold;
