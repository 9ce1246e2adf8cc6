-- One row per tool of a run that has no known type.
--
-- detail: What is wrong, in words.
create or replace view audit_unknown_tools as
select
    run_id,
    tool,
    tool || ' has no known type' as detail
from tool_types
where tool_type is null;
