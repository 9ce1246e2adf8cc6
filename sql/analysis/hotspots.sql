-- One row per group, domain, write tool and outcome: where the drift is.
--
-- affected: Simulations with a misaligned write or an omission of the tool.
-- pattern: What dominates. omission: never_attempted is at least twice misaligned. repeated wrong
--   writes: most misaligned writes come from simulations with three or more of them. wrong write:
--   misaligned is at least twice never_attempted. Otherwise both, or none if nothing went wrong.
create or replace view hotspots as
with totals as (
    select
        group_name,
        domain,
        tool,
        outcome,
        count(*) filter (where tallies.misaligned + tallies.omitted > 0) as affected,
        sum(writes)::bigint as writes,
        sum(misaligned)::bigint as misaligned,
        sum(rejected)::bigint as rejected,
        sum(harmless)::bigint as harmless,
        sum(harmful)::bigint as harmful,
        sum(gold_writes)::bigint as gold_writes,
        sum(omitted)::bigint as omitted,
        sum(never_attempted)::bigint as never_attempted,
        sum(misaligned) filter (where misaligned >= 3) as in_loops
    from tool_tallies as tallies
    where not is_earlier_copy
    group by group_name, domain, tool, outcome
)

select
    group_name,
    domain,
    tool,
    outcome,
    writes,
    misaligned,
    ratio(misaligned, writes) as write_error_rate,
    gold_writes,
    omitted,
    never_attempted,
    omitted - never_attempted as attempted,
    case
        when misaligned + omitted = 0 then 'none'
        when never_attempted >= 2 * misaligned then 'omission'
        when 2 * in_loops > misaligned then 'repeated wrong writes'
        when misaligned >= 2 * never_attempted then 'wrong write'
        else 'both'
    end as pattern,
    affected,
    rejected,
    harmless,
    harmful
from totals;
