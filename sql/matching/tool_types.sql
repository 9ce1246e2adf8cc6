-- One row per tool of a run, with its type.
--
-- type_source: Where the type comes from: override, checks or catalogue. Null if it is unknown.
-- tool_type: read, write, think or generic. Null if it is unknown.
create or replace view tool_types as
-- Checks call this tool generic, but it changes the database that is graded.
with stated as (
    select
        run_id,
        tool,
        case when tool != 'give_discoverable_user_tool' then check_type end as check_type
    from run_tools
)

select
    stated.run_id,
    stated.tool,
    coalesce(tool_overrides.tool_type, stated.check_type, tool_catalogue.tool_type) as tool_type,
    case
        when tool_overrides.tool_type is not null then 'override'
        when stated.check_type is not null then 'checks'
        when tool_catalogue.tool_type is not null then 'catalogue'
    end as type_source
from stated
left join tool_overrides on stated.tool = tool_overrides.tool
left join tool_catalogue on stated.tool = tool_catalogue.tool;
