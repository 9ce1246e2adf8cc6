-- Internal. One row per simulation that has a call or gold, with what the causes ask of its calls.
--
-- has_agent_call: Whether the agent made any call.
-- handed_off_at: The message in which the agent first passed the user to a human, if gold does not.
-- unmade_reads: The gold reads behind a dispatcher that have no accepted call.
create or replace view call_signs as
with actions as (
    select
        simulation_key,
        run_id,
        tool,
        false as is_gold,
        false as is_dispatched,
        requestor = 'assistant' as is_agents,
        not is_rejected as is_accepted,
        message_index
    from tool_calls
    where is_preloaded is not true
    union all
    select
        simulation_key,
        run_id,
        tool,
        true as is_gold,
        tool != name as is_dispatched,
        false as is_agents,
        false as is_accepted,
        null as message_index
    from gold_actions
),

per_tool as (
    select
        actions.simulation_key,
        actions.tool,
        bool_or(actions.is_gold) as is_in_gold,
        min(actions.message_index) filter (where actions.is_agents) as called_at,
        bool_or(actions.is_dispatched and tool_types.tool_type != 'write')
        and not bool_or(actions.is_accepted) as is_unmade_read
    from actions
    inner join tool_types using (run_id, tool)
    group by actions.simulation_key, actions.tool
)

select
    simulation_key,
    count(called_at) > 0 as has_agent_call,
    min(called_at) filter (where tool = 'transfer_to_human_agents' and not is_in_gold)
        as handed_off_at,
    listed(list(tool) filter (where is_unmade_read)) as unmade_reads
from per_tool
group by simulation_key;
