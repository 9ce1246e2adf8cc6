-- Internal. One row per experiment and task of a known domain, with the mean scores that the other
-- experiments have on that task. Their copies of this experiment's conversations are left out.
--
-- gd_mean: The other experiments' mean of gd_mean on the task.
-- omission_rate: The other experiments' mean of omission_rate on the task.
-- total_drift: The other experiments' mean of total_drift on the task.
create or replace view task_baselines as
with members as (
    select
        simulation_key,
        domain as pool,
        experiment,
        domain,
        task_id,
        gd_mean,
        omission_rate,
        total_drift
    from simulation_scores
    where domain is not null and task_id is not null
),

counted as (
    select * from counted_once('members')
),

copies as (
    select distinct
        members.experiment,
        counted.simulation_key
    from members
    inner join shared_conversations as held on members.simulation_key = held.simulation_key
    inner join shared_conversations as kept on held.transcript_hash = kept.transcript_hash
    inner join counted on kept.simulation_key = counted.simulation_key
    where
        members.experiment != counted.experiment
        and coalesce(held.agent_model = kept.agent_model, true)
),

holdings as (
    select
        *,
        true as is_original
    from counted
    union all by name
    select
        counted.* replace (copies.experiment as experiment),
        false as is_original
    from copies
    inner join counted using (simulation_key)
),

-- With a null experiment, a row holds the task's totals over all experiments.
totals as (
    select
        domain,
        task_id,
        unnest(case when is_original then [experiment, null] else [experiment] end) as experiment,
        gd_mean,
        omission_rate,
        total_drift
    from holdings
),

sums as (
    select
        domain,
        task_id,
        experiment,
        coalesce(fsum(gd_mean), 0) as gd,
        count(gd_mean) as with_gd,
        coalesce(fsum(omission_rate), 0) as omission,
        count(omission_rate) as with_omission,
        coalesce(fsum(total_drift), 0) as drift,
        count(total_drift) as with_drift
    from totals
    group by domain, task_id, experiment
)

select
    own.experiment,
    own.domain,
    own.task_id,
    ratio(everyone.gd - own.gd, everyone.with_gd - own.with_gd) as gd_mean,
    ratio(everyone.omission - own.omission, everyone.with_omission - own.with_omission)
        as omission_rate,
    ratio(everyone.drift - own.drift, everyone.with_drift - own.with_drift) as total_drift
from sums as own
inner join sums as everyone using (domain, task_id)
where own.experiment is not null and everyone.experiment is null;
