-- Internal. One row per scope, write call and argument in which the call differs from its paired
-- gold write. If the two do not go through the same dispatcher, the argument is "(dispatcher)".
--
-- is_compared: False for a missing argument that the exact rule overlooks.
-- is_harmless: Whether the effective rule overlooks the difference.
-- kind: wrong_arguments if a gold write of the tool was still free, else outside_gold.
create or replace view scoped_blame as
-- Trials and loops repeat the same call against the same gold, so each such pair is compared once.
with distinct_pairs as (
    select
        pairings.rule,
        pairings.actor,
        pairings.tool,
        calls.form_key as call_key,
        gold.form_key as gold_key,
        calls.name != gold.name as is_other_route,
        gold.is_dispatched,
        gold.compared_keys,
        list({
            'simulation_key': pairings.simulation_key,
            'call_index': pairings.call_index,
            'gold_index': pairings.gold_index,
            'is_misaligned': pairings.is_misaligned,
            'is_attempt': pairings.is_attempt,
            'kind': pairings.kind
        }) as writes
    from scoped_pairings as pairings
    inner join write_actions as calls
        on
            pairings.simulation_key = calls.simulation_key
            and pairings.call_index = calls.action_index
    inner join write_actions as gold
        on
            pairings.simulation_key = gold.simulation_key
            and pairings.gold_index = gold.action_index
    where pairings.kind != 'repeat' and gold.is_gold and not calls.is_gold
    group by all
),

forms as (
    select
        form_key,
        exact_form,
        unsorted_form,
        effective_form
    from argument_forms
),

unequal as (
    select
        distinct_pairs.*,
        map_keys(made.exact_form) as call_keys,
        coalesce(compared_keys, call_keys || map_keys(due.exact_form)) as compared,
        differing_keys(made.exact_form, due.exact_form, compared) as exact_keys,
        differing_keys(made.effective_form, due.effective_form, compared) as sorted_keys,
        differing_keys(made.unsorted_form, due.unsorted_form, compared) as unsorted_keys
    from distinct_pairs
    inner join forms as made on distinct_pairs.call_key = made.form_key
    inner join forms as due on distinct_pairs.gold_key = due.form_key
),

-- Paired lists are sorted together, so a wrong value in one list can reorder a correct partner.
-- Blame therefore goes to the arguments that differ both before and after sorting, if any do.
at_fault as (
    select
        *,
        list_intersect(sorted_keys, unsorted_keys) as keys_in_both,
        case
            when keys_in_both != [] or sorted_keys = [] then keys_in_both
            when unsorted_keys != [] then unsorted_keys
            else sorted_keys
        end as effective_keys,
        case when is_other_route then ['(dispatcher)'] else [] end as route
    from unequal
),

blamed as (
    select
        *,
        case rule when 'exact' then exact_keys else effective_keys end as wrong_keys,
        unnest(list_distinct(wrong_keys || route)) as argument
    from at_fault
)

select
    rule,
    actor,
    unnest(writes, recursive := true), -- noqa: AL03
    tool,
    argument,
    rule = 'effective' or compared_keys is not null or is_dispatched
    or list_contains(call_keys || route, argument) as is_compared,
    not list_contains(effective_keys || route, argument) as is_harmless
from blamed;
