-- Internal. One row per call that is not preloaded, with its type and whether the settings count
-- it.
--
-- is_write: Whether the tool's type is write.
-- is_actors: Whether it belongs to the actor being scored.
-- is_counted: Whether the call is the actor's and the rule does not leave it out.
-- call_id: The call's id in the file. Ids may repeat or be empty.
create or replace view typed_calls as
select
    tool_calls.*,
    tool_types.tool_type,
    coalesce(tool_types.tool_type = 'write', false) as is_write,
    gd_actor() = 'both' or tool_calls.requestor = 'assistant' as is_actors,
    is_actors and (gd_rule() = 'exact' or not tool_calls.is_rejected) as is_counted
from tool_calls
inner join tool_types using (run_id, tool)
where tool_calls.is_preloaded is not true;
