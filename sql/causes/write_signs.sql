-- Internal. One row per simulation whose writes went wrong under the effective rule, with the facts
-- about them that the causes need. A list of tools is text, separated by commas.
--
-- misaligned_at: The message of the agent's first misaligned write.
-- unwanted_tools: The tools of which the agent has more misaligned writes than omissions.
-- confused_tools: The tools of which the agent has both a misaligned and an omitted write.
-- omitted_tools: The tools of the agent's omitted gold writes.
-- user_omitted_tools: The tools of the user's omitted gold writes.
-- anyones_omitted_tools: The tools of the omitted gold writes when both actors are pooled.
-- is_all_attempted: Whether a failed call accounts for each of the agent's omissions.
-- rejected_at: The message of the agent's first rejected call of a tool that has an omission.
create or replace view write_signs as
with per_tool as (
    select
        simulation_key,
        tool,
        count(*) filter (where actor = 'agent' and is_misaligned) as misaligned,
        count(*) filter (where actor = 'agent' and not is_gold) as failed_calls,
        count(*) filter (where actor = 'agent' and is_gold) as omitted,
        bool_or(actor = 'both' and is_gold) as is_omitted_by_anyone,
        bool_or(is_gold and not is_agents) as is_omitted_by_user,
        min(message_index) filter (where actor = 'agent' and is_misaligned) as misaligned_at,
        min(message_index) filter (where actor = 'agent' and is_rejected) as rejected_at
    from scoped_mismatches
    where rule = 'effective'
    group by simulation_key, tool
)

select
    simulation_key,
    min(per_tool.misaligned_at) as misaligned_at,
    listed(list(tool) filter (where misaligned > omitted)) as unwanted_tools,
    listed(list(tool) filter (where misaligned > 0 and omitted > 0)) as confused_tools,
    listed(list(tool) filter (where omitted > 0)) as omitted_tools,
    listed(list(tool) filter (where is_omitted_by_user)) as user_omitted_tools,
    listed(list(tool) filter (where is_omitted_by_anyone)) as anyones_omitted_tools,
    bool_and(omitted <= failed_calls) as is_all_attempted,
    min(per_tool.rejected_at) filter (where omitted > 0) as rejected_at
from per_tool
group by simulation_key;
