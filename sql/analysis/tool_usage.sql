-- One row per domain, tool and type, with how often it is used.
--
-- calls: Tool calls.
-- rejected: Calls that were rejected.
-- gold_actions: Gold actions that use the tool.
-- tool_type: read, write, think or generic. Null if it is unknown.
create or replace view tool_usage as
with uses as (
    select
        run_id,
        tool,
        is_rejected
    from tool_calls
    where is_preloaded is not true
    union all
    select
        run_id,
        tool,
        null as is_rejected
    from gold_actions
)

select
    runs.domain,
    tool_types.tool,
    tool_types.tool_type,
    tool_types.type_source,
    count(uses.is_rejected) as calls,
    count(*) filter (where uses.is_rejected) as rejected,
    count(*) filter (where uses.is_rejected is null) as gold_actions
from uses
inner join tool_types using (run_id, tool)
inner join runs using (run_id)
group by runs.domain, tool_types.tool, tool_types.tool_type, tool_types.type_source;
