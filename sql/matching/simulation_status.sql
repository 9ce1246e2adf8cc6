-- Internal. One row per simulation, with the reason why it gets no score, if there is one.
--
-- unscored_reason: infrastructure_error, no_transcript, no_gold, calls_not_in_transcript,
--   unreadable_arguments or unknown_tool_type. Null if the simulation is scored.
-- unknown_tools: The tools of no known type that keep the simulation from being scored.
-- is_earlier_copy: Whether a run of the same group that was ingested later holds the same
--   conversation. Averages leave such a copy out.
create or replace view simulation_status as
with hidden_calls as (
    select distinct action_checks.simulation_key
    from action_checks
    anti join tool_calls using (simulation_key, name)
    where action_checks.official_match
),

accepted_calls as not materialized (
    select * from tool_calls
    where not is_rejected and is_preloaded is not true
),

unreadable as (
    select distinct simulation_key from accepted_calls
    where is_unreadable
),

used_tools as (
    select
        simulation_key,
        run_id,
        tool
    from accepted_calls
    union all
    select
        simulation_key,
        run_id,
        tool
    from gold_actions
),

untyped as (
    select
        used_tools.simulation_key,
        array_to_string(list_sort(list(distinct used_tools.tool)), ', ') as unknown_tools
    from used_tools
    inner join tool_types using (run_id, tool)
    where tool_types.tool_type is null
    group by used_tools.simulation_key
)

select
    sims.* exclude (has_transcript, gold_hash),
    case
        when sims.termination_reason = 'infrastructure_error' then 'infrastructure_error'
        when not sims.has_transcript then 'no_transcript'
        when sims.gold_hash is null then 'no_gold'
        when hidden_calls.simulation_key is not null then 'calls_not_in_transcript'
        when unreadable.simulation_key is not null then 'unreadable_arguments'
        when untyped.simulation_key is not null then 'unknown_tool_type'
    end as unscored_reason,
    case when unscored_reason = 'unknown_tool_type' then untyped.unknown_tools end as unknown_tools,
    earlier_copies.simulation_key is not null as is_earlier_copy
from included_simulations as sims
left join hidden_calls on sims.simulation_key = hidden_calls.simulation_key
left join unreadable on sims.simulation_key = unreadable.simulation_key
left join untyped on sims.simulation_key = untyped.simulation_key
left join earlier_copies on sims.simulation_key = earlier_copies.simulation_key;
