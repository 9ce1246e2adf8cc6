-- One row per group, domain and write tool: hotspots with successes and failures side by side.
--
-- failures_affected: Failures with a misaligned write or an omission of the tool.
-- successes_affected: Successes with a misaligned write or an omission of the tool.
-- failure_writes: Writes of the tool in failures.
-- failure_misaligned: Those that are misaligned.
-- failure_omitted: Gold writes of the tool that failures omit.
-- success_writes: Writes of the tool in successes.
-- success_misaligned: Those that are misaligned.
-- success_omitted: Gold writes of the tool that successes omit.
-- pattern: What dominates among the failures, as in hotspots.
create or replace view tool_hotspots as
with marked as (
    select
        *,
        (outcome = 'failure')::integer as in_failure,
        (outcome = 'success')::integer as in_success
    from hotspots
)

select
    group_name,
    domain,
    tool,
    sum(affected * in_failure)::bigint as failures_affected,
    sum(writes * in_failure)::bigint as failure_writes,
    sum(marked.misaligned * in_failure)::bigint as failure_misaligned,
    sum(omitted * in_failure)::bigint as failure_omitted,
    sum(affected * in_success)::bigint as successes_affected,
    sum(writes * in_success)::bigint as success_writes,
    sum(marked.misaligned * in_success)::bigint as success_misaligned,
    sum(omitted * in_success)::bigint as success_omitted,
    sum(marked.misaligned)::bigint as misaligned,
    sum(rejected)::bigint as rejected,
    sum(harmless)::bigint as harmless,
    sum(harmful)::bigint as harmful,
    max(pattern) filter (where outcome = 'failure') as pattern
from marked
group by group_name, domain, tool;
