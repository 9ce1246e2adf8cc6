-- One row per official action check, recomputed from the transcript. No setting changes it.
--
-- recomputed_match: Whether any call, by anyone, passes the official comparison on raw arguments.
-- is_reproduced: Whether the recomputed verdict is the official one.
-- is_write_check: Whether tau2 counts the action as a write, as it does every dispatcher.
create or replace view check_parity as
-- Equal text passes whatever keys are compared, which spares parsing most arguments.
with inexact as (
    select
        gold.simulation_key,
        gold.gold_index,
        gold.name,
        gold.compare_args,
        coalesce(gold.canonical_arguments, gold.arguments) as gold_text
    from gold_actions as gold
    anti join tool_calls as calls
        on
            gold.simulation_key = calls.simulation_key
            and gold.name = calls.name
            and coalesce(gold.canonical_arguments, gold.arguments)
            = coalesce(calls.canonical_arguments, calls.arguments)
),

comparisons as (
    select
        inexact.compare_args,
        inexact.gold_text,
        coalesce(calls.canonical_arguments, calls.arguments) as call_text,
        list({ 'simulation_key': inexact.simulation_key, 'gold_index': inexact.gold_index })
            as alike
    from inexact
    left join tool_calls as calls using (simulation_key, name)
    group by all
),

parsed as (
    select
        *,
        argument_map(call_text) as call_map,
        argument_map(gold_text) as gold_map
    from comparisons
),

judged as materialized (
    select
        alike,
        call_text is not null
        and differing_keys(call_map, gold_map, coalesce(compare_args, map_keys(call_map))) = []
            as is_match
    from parsed
),

verdicts as (
    select
        unnest(alike, recursive := true), -- noqa: AL03
        is_match
    from judged
),

missed as (
    select
        simulation_key,
        gold_index
    from verdicts
    group by simulation_key, gold_index
    having not bool_or(is_match)
)

select
    action_checks.simulation_key,
    action_checks.run_id,
    action_checks.simulation_id,
    action_checks.gold_index,
    action_checks.name,
    coalesce(coalesce(tool_types.tool_type, tool_catalogue.tool_type) = 'write', false)
        as is_write_check,
    action_checks.official_match,
    missed.gold_index is null as recomputed_match,
    action_checks.official_match = recomputed_match as is_reproduced
from action_checks
left join missed using (simulation_key, gold_index)
left join tool_types
    on action_checks.run_id = tool_types.run_id and action_checks.name = tool_types.tool
left join tool_catalogue on action_checks.name = tool_catalogue.tool
semi join included_simulations using (simulation_key);
