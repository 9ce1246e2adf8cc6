-- One row per tool of a run, with its type.
--
-- type_source: Where the type comes from: override, checks or catalogue. Null if it is unknown.
create or replace view tool_types as
select
    run_tools.run_id,
    run_tools.tool,
    coalesce(tool_overrides.tool_type, run_tools.check_type, tool_catalogue.tool_type) as tool_type,
    case
        when tool_overrides.tool_type is not null then 'override'
        when run_tools.check_type is not null then 'checks'
        when tool_catalogue.tool_type is not null then 'catalogue'
    end as type_source
from run_tools
left join tool_overrides on run_tools.tool = tool_overrides.tool
left join tool_catalogue on run_tools.tool = tool_catalogue.tool;
