-- One row per group and domain: how much its scored simulations do.
--
-- median_writes: Median writes per simulation.
-- median_calls: Median calls per simulation.
-- no_write: Simulations with no write.
-- no_write_share_of_failures: The share of the scored failures that made no write.
-- share_gd_zero: Of the simulations with a GD, the share whose gd_mean is 0.
-- calls_gd_min: The lowest gd_mean under the calls basis.
-- calls_gd_max: The highest gd_mean under the calls basis.
create or replace view distribution as
select
    scores.group_name,
    scores.domain,
    count(*) as scored,
    median(scores.writes) as median_writes,
    median(coalesce(call_basis_gd.calls, 0)) as median_calls,
    count(*) filter (where scores.writes = 0) as no_write,
    avg((scores.writes = 0)::integer) filter (where not scores.is_success)
        as no_write_share_of_failures,
    avg((scores.gd_mean = 0)::integer) as share_gd_zero,
    min(call_basis_gd.gd_mean) as calls_gd_min,
    max(call_basis_gd.gd_mean) as calls_gd_max
from pooled_scores as scores
left join call_basis_gd using (simulation_key)
where scores.unscored_reason is null
group by scores.group_name, scores.domain;
