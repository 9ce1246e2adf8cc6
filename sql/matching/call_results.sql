-- One row per tool call, with its result.
--
-- result: The text that the tool returned.
create or replace view call_results as
select
    tool_calls.simulation_key,
    tool_calls.run_id,
    tool_calls.simulation_id,
    tool_calls.call_index,
    tool_calls.requestor,
    tool_calls.tool,
    coalesce(tool_calls.inner_arguments, tool_calls.arguments) as arguments,
    tool_calls.is_rejected,
    messages.content as result
from tool_calls
left join messages
    on
        tool_calls.simulation_key = messages.simulation_key
        and tool_calls.result_index = messages.message_index;
