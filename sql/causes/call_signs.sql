-- Internal. One row per simulation, with what the causes ask of its calls.
--
-- has_agent_call: Whether the agent made any call.
-- handed_off_at: The message in which the agent first passed the user to a human, if gold does not.
-- unmade_reads: The gold reads behind a dispatcher that have no accepted call.
create or replace view call_signs as
with calls as not materialized (
    select * from tool_calls
    where is_preloaded is not true
),

agents_calls as (
    select
        simulation_key,
        min(case when tool = 'transfer_to_human_agents' then message_index end) as handed_off_at
    from calls
    where requestor = 'assistant'
    group by simulation_key
),

due_hand_offs as (
    select distinct simulation_key from gold_actions
    where tool = 'transfer_to_human_agents'
),

unmade as (
    select
        gold.simulation_key,
        listed(list(gold.tool)) as unmade_reads
    from gold_actions as gold
    inner join tool_types using (run_id, tool)
    anti join calls
        on
            gold.simulation_key = calls.simulation_key
            and gold.tool = calls.tool
            and not calls.is_rejected
    where gold.tool != gold.name and tool_types.tool_type != 'write'
    group by gold.simulation_key
)

select
    simulations.simulation_key,
    agents_calls.simulation_key is not null as has_agent_call,
    case when due_hand_offs.simulation_key is null then agents_calls.handed_off_at end
        as handed_off_at,
    unmade.unmade_reads
from simulations
left join agents_calls on simulations.simulation_key = agents_calls.simulation_key
left join due_hand_offs on simulations.simulation_key = due_hand_offs.simulation_key
left join unmade on simulations.simulation_key = unmade.simulation_key;
