-- One row per official action check, recomputed from the transcript. No setting changes it.
--
-- recomputed_match: Whether any call, by anyone, passes the official comparison on raw arguments.
-- is_reproduced: Whether the recomputed verdict is the official one.
-- is_write_check: Whether tau2 counts the action as a write, as it does every dispatcher.
create or replace view check_parity as
with calls as not materialized (
    select
        simulation_key,
        name,
        coalesce(canonical_arguments, arguments) as raw_arguments
    from tool_calls
),

-- Equal text passes whatever keys are compared, which spares parsing most arguments.
gold as (
    select
        gold_actions.simulation_key,
        gold_actions.gold_index,
        gold_actions.run_id,
        gold_actions.name,
        gold_actions.tool,
        gold_actions.compare_args,
        gold_actions.inner_arguments is not null as is_dispatched,
        coalesce(gold_actions.canonical_arguments, gold_actions.arguments) as gold_arguments,
        (gold_actions.simulation_key, gold_actions.name, gold_arguments) in (
            select (calls.simulation_key, calls.name, calls.raw_arguments) from calls
        ) as has_identical_call
    from gold_actions
),

pairs as (
    select
        gold.simulation_key,
        gold.gold_index,
        gold.compare_args,
        argument_map(calls.raw_arguments) as call_map,
        argument_map(gold.gold_arguments) as gold_map
    from gold
    inner join calls using (simulation_key, name)
    where not gold.has_identical_call
),

matched as (
    select distinct
        simulation_key,
        gold_index
    from pairs
    where len(differing_keys(call_map, gold_map, coalesce(compare_args, map_keys(call_map)))) = 0
)

select
    action_checks.simulation_key,
    action_checks.run_id,
    action_checks.simulation_id,
    action_checks.gold_index,
    action_checks.name,
    gold.is_dispatched or coalesce(tool_types.tool_type = 'write', false) as is_write_check,
    action_checks.official_match,
    gold.has_identical_call or matched.gold_index is not null as recomputed_match,
    action_checks.official_match = recomputed_match as is_reproduced
from action_checks
inner join gold using (simulation_key, gold_index)
inner join tool_types on gold.run_id = tool_types.run_id and gold.tool = tool_types.tool
left join matched using (simulation_key, gold_index)
semi join included_simulations using (simulation_key);
