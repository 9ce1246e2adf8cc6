-- Internal. One row per simulation, with the facts about its calls that the causes need.
--
-- handed_off_at: The message in which the agent first transferred the user to a human. Null if the
--   gold has such a transfer too.
-- unmade_reads: The gold reads behind a dispatcher that have no accepted call.
create or replace view call_signs as
with calls as not materialized (
    select * from tool_calls
    where is_preloaded is not true
),

hand_offs as (
    select
        simulation_key,
        min(message_index) as handed_off_at
    from calls
    where requestor = 'assistant' and tool = 'transfer_to_human_agents'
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
    case when due_hand_offs.simulation_key is null then hand_offs.handed_off_at end
        as handed_off_at,
    unmade.unmade_reads
from simulations
left join hand_offs on simulations.simulation_key = hand_offs.simulation_key
left join due_hand_offs on simulations.simulation_key = due_hand_offs.simulation_key
left join unmade on simulations.simulation_key = unmade.simulation_key;
