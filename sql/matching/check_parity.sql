-- One row per official action check, recomputed from the transcript. The rule and actor do not
-- change it.
--
-- recomputed_match: Whether any call, by anyone, passes the official comparison on raw arguments.
-- is_reproduced: Whether the recomputed verdict is the official one.
-- is_write_check: Whether tau2 counts the action as a write, as it does every dispatcher.
create or replace view check_parity as
with calls as not materialized (
    select
        simulation_key,
        name,
        coalesce(canonical_arguments, arguments)::varchar as raw_text
    from tool_calls
),

gold as (
    select
        simulation_key,
        name,
        gold_index,
        compare_args,
        coalesce(canonical_arguments, arguments)::varchar as raw_text
    from gold_actions
),

-- A call with the same text as the gold passes whichever keys are compared. Only gold with no such
-- call is compared key by key, so most arguments are never parsed.
unequalled as materialized (
    select *, text_digest(raw_text) as text_key
    from gold
    anti join calls using (simulation_key, name, raw_text)
),

candidates as materialized (
    select *, text_digest(raw_text) as text_key
    from calls
    semi join unequalled using (simulation_key, name)
),

-- Arguments can be large, so each pair holds only their digests.
comparisons as (
    select
        unequalled.compare_args,
        unequalled.text_key as gold_key,
        candidates.text_key as call_key,
        list({ 'simulation_key': unequalled.simulation_key, 'gold_index': unequalled.gold_index })
            as alike
    from unequalled
    left join candidates using (simulation_key, name)
    group by all
),

texts as (
    select text_key, raw_text from unequalled
    union all
    select text_key, raw_text from candidates
),

forms as (
    select
        text_key,
        digests(argument_map(any_value(raw_text)::json)) as form
    from texts
    group by text_key
),

judged as materialized (
    select
        alike,
        made.form is not null
        and differing_keys(made.form, due.form, coalesce(compare_args, map_keys(made.form))) = []
            as is_match
    from comparisons
    inner join forms as due on comparisons.gold_key = due.text_key
    left join forms as made on comparisons.call_key = made.text_key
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
