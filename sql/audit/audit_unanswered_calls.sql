-- One row per call that has no result. It counts as not rejected.
--
-- detail: What is wrong, in words.
create or replace view audit_unanswered_calls as
select
    tool_calls.run_id,
    tool_calls.simulation_id,
    'call ' || tool_calls.call_index || ', ' || tool_calls.tool || ', has no result' as detail
from tool_calls
semi join included_simulations using (simulation_key)
where tool_calls.result_index is null and tool_calls.is_preloaded is not true;
