-- Internal. One row per write call and gold write of the same tool in one simulation, compared.
--
-- is_agents: Whether both are the agent's.
-- is_exact_match: Whether the call passes the official comparison.
-- is_effective_match: Whether it passes the effective rule's comparison, even if it was rejected.
-- distance: How far apart the two are: a million for each argument that differs, and 1 for each
--   value inside the arguments that does.
create or replace view write_pairs as
with actions as (
    select * exclude (arguments, comparable) from write_actions
),

-- Trials and loops repeat the same comparison, so equal ones are grouped and made once.
comparisons as (
    select
        calls.tool,
        calls.form_key as call_key,
        gold.form_key as gold_key,
        calls.name = gold.name as is_same_name,
        gold.compared_keys,
        gold.is_dispatched,
        gold.strictness,
        list({
            'simulation_key': calls.simulation_key,
            'call_index': calls.action_index,
            'gold_index': gold.action_index,
            'is_agents': calls.is_agents and gold.is_agents,
            'is_rejected': calls.is_rejected
        }) as pairs
    from actions as calls
    inner join actions as gold using (simulation_key, tool)
    where gold.is_gold and not calls.is_gold
    group by all
),

forms as (
    select
        form_key,
        exact_form,
        effective_form,
        pieces,
        map_values(exact_form) as exact_digests,
        list_sort(map_values(effective_form)) as effective_digests
    from argument_forms
),

compared as materialized (
    select
        comparisons.tool,
        comparisons.strictness,
        comparisons.pairs,
        is_same_name and case
            when call_key = gold_key then true
            when compared_keys is not null
                then differing_keys(made.exact_form, due.exact_form, compared_keys) = []
            -- The official comparison looks only at the arguments that the call has.
            else not is_dispatched and list_has_all(due.exact_digests, made.exact_digests)
        end as is_exact_match,
        is_same_name and case
            when compared_keys is null then made.effective_digests = due.effective_digests
            -- An exact match stays a match, even if sorting by a paired list that is not compared
            -- would put the compared list in another order.
            when is_exact_match then true
            else differing_keys(made.effective_form, due.effective_form, compared_keys) = []
        end as is_effective_match,
        1e6::bigint * unshared(made.effective_digests, due.effective_digests)
        + unshared(made.pieces, due.pieces) as distance
    from comparisons
    inner join forms as made on comparisons.call_key = made.form_key
    inner join forms as due on comparisons.gold_key = due.form_key
)

select
    unnest(pairs, recursive := true), -- noqa: AL03
    * exclude (pairs)
from compared;
