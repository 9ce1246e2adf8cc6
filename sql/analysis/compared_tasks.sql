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
create or replace view compared_tasks as
select
    sims.domain,
    sims.task_id,
    count(*) filter (where sims.side = 'a') as simulations_a,
    count(*) filter (where sims.side = 'b') as simulations_b,
    avg(sims.is_success::integer) filter (where sims.side = 'a') as success_rate_a,
    avg(sims.is_success::integer) filter (where sims.side = 'b') as success_rate_b,
    favg(sims.gd_mean) filter (where sims.side = 'a') as gd_mean_a,
    favg(sims.gd_mean) filter (where sims.side = 'b') as gd_mean_b,
    favg(sims.omission_rate) filter (where sims.side = 'a') as omission_rate_a,
    favg(sims.omission_rate) filter (where sims.side = 'b') as omission_rate_b,
    favg(sims.total_drift) filter (where sims.side = 'a') as total_drift_a,
    favg(sims.total_drift) filter (where sims.side = 'b') as total_drift_b,
    coalesce(
        list_sort(list(distinct simulations.gold_hash) filter (
            where sims.side = 'a' and simulations.gold_hash is not null
        ))
        != list_sort(list(distinct simulations.gold_hash) filter (
            where sims.side = 'b' and simulations.gold_hash is not null
        )),
        false
    ) as is_gold_different
from compared_simulations as sims
inner join simulations using (simulation_key)
where sims.task_id is not null
group by sims.domain, sims.task_id;
