-- One row per simulation, with its scores. They are null if it has an unscored_reason.
--
-- gd_mean: Mean of the simulation's GD over its steps, to 12 decimals. Null if it has no GD.
-- gd_final: GD at the last step.
-- gd_max: The highest GD.
-- write_error_rate: misaligned / writes.
-- omission_rate: omitted / gold_writes. Null with no gold write.
-- gd_or_omission: gd_mean, or omission_rate where that is null.
-- total_drift: (misaligned + omitted) / (aligned + misaligned + omitted), and 0 if all are 0.
create or replace view simulation_scores as
with drift as (
    select
        simulation_key,
        sum(aligned)::bigint as aligned,
        sum(misaligned)::bigint as misaligned,
        -- Rounded, or the order of summing would split ties that rank statistics depend on.
        round(favg(gd), 12) as gd_mean,
        arg_max(gd, step) as gd_final,
        max(gd) as gd_max
    from step_drift
    group by simulation_key
),

demand as (
    select
        simulation_key,
        sum(writes)::bigint as writes,
        sum(gold_writes)::bigint as gold_writes,
        sum(never_attempted)::bigint as never_attempted
    from tool_demand
    group by simulation_key
),

sims as (
    select
        *,
        case when unscored_reason is null then simulation_key end as scored_key,
        case when unscored_reason is null then 0 end as zero_if_scored
    from simulation_status
),

counts as (
    select
        sims.* exclude (scored_key, zero_if_scored),
        coalesce(demand.writes, sims.zero_if_scored) as writes,
        coalesce(drift.aligned, sims.zero_if_scored) as aligned,
        coalesce(drift.misaligned, sims.zero_if_scored) as misaligned,
        coalesce(demand.gold_writes, sims.zero_if_scored) as gold_writes,
        coalesce(demand.gold_writes, sims.zero_if_scored) - coalesce(drift.aligned, 0) as omitted,
        coalesce(demand.never_attempted, sims.zero_if_scored) as never_attempted,
        drift.gd_mean,
        drift.gd_final,
        drift.gd_max
    from sims
    left join drift on sims.scored_key = drift.simulation_key
    left join demand on sims.scored_key = demand.simulation_key
)

select
    *,
    ratio(misaligned, writes) as write_error_rate,
    ratio(omitted, gold_writes) as omission_rate,
    coalesce(gd_mean, round(omission_rate, 12)) as gd_or_omission,
    (misaligned + omitted) / greatest(1, aligned + misaligned + omitted) as total_drift
from counts;
