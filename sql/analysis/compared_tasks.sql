-- One row per task of two sides, with each side's means. Set gd_a and gd_b to lists of runs or
-- experiments, such as ['baseline']. Without them the view is empty.
--
-- simulations_a: Simulations of the task on side A. 0 if only B has it.
-- simulations_b: Simulations of the task on side B.
-- success_rate_a: A's success rate.
-- success_rate_b: B's success rate.
-- gd_mean_a: A's mean gd_mean.
-- gd_mean_b: B's mean gd_mean.
-- omission_rate_a: A's mean omission_rate.
-- omission_rate_b: B's mean omission_rate.
-- total_drift_a: A's mean total_drift.
-- total_drift_b: B's mean total_drift.
-- is_gold_different: Whether the sides were graded against different gold actions.
-- rewarded_a: A's simulations that have a reward.
-- rewarded_b: B's simulations that have a reward.
-- comparison: Number of the comparison. It is 1 for gd_a against gd_b.
create or replace view compared_tasks as
with means as (
    select
        sims.side,
        sims.domain,
        sims.task_id,
        count(*) as simulations,
        count(sims.is_success) as rewarded,
        avg(sims.is_success::integer) as success_rate,
        favg(sims.gd_mean) as gd_mean,
        favg(sims.omission_rate) as omission_rate,
        favg(sims.total_drift) as total_drift,
        bit_xor(distinct simulations.gold_hash) as gold_hash
    from compared_simulations as sims
    inner join simulations using (simulation_key)
    where sims.task_id is not null
    group by sims.side, sims.domain, sims.task_id
)

select
    domain,
    task_id,
    coalesce(any_value(simulations) filter (where not is_b), 0) as simulations_a,
    coalesce(any_value(simulations) filter (where is_b), 0) as simulations_b,
    any_value(success_rate) filter (where not is_b) as success_rate_a,
    any_value(success_rate) filter (where is_b) as success_rate_b,
    any_value(gd_mean) filter (where not is_b) as gd_mean_a,
    any_value(gd_mean) filter (where is_b) as gd_mean_b,
    any_value(omission_rate) filter (where not is_b) as omission_rate_a,
    any_value(omission_rate) filter (where is_b) as omission_rate_b,
    any_value(total_drift) filter (where not is_b) as total_drift_a,
    any_value(total_drift) filter (where is_b) as total_drift_b,
    coalesce(min(gold_hash) != max(gold_hash), false) as is_gold_different,
    coalesce(any_value(rewarded) filter (where not is_b), 0) as rewarded_a,
    coalesce(any_value(rewarded) filter (where is_b), 0) as rewarded_b,
    comparison
from means
inner join compared_roles using (side)
group by comparison, domain, task_id;
