-- One row per group, domain and task, with its means over the trials. A group whose runs differ in
-- agent_mode is split, as in "gpt-4.1" and "gpt-4.1 (solo)", since their scores are not comparable.
--
-- agent_mode: usual, solo, or shown the gold.
-- run_ids: The runs that the row's simulations come from.
-- simulations: Number of simulations.
-- success_rate: The share of the trials with a reward that succeeded.
-- total_drift: Mean of total_drift over the scored trials.
-- gd_mean: Mean of gd_mean over the trials that have one.
-- omission_rate: Mean of omission_rate over the trials that have one.
-- gold_hash: Hash of the gold that the trials were graded against. Null if it is unknown.
create or replace view task_means as
with means as (
    select
        scores.group_name,
        scores.domain,
        case
            when runs.was_shown_gold then 'shown the gold'
            when runs.is_solo then 'solo'
            else 'usual'
        end as agent_mode,
        scores.task_key,
        scores.task_id,
        list_sort(list(distinct scores.run_id)) as run_ids,
        count(*) as simulations,
        count(scores.gd_mean) as with_gd,
        avg(scores.is_success::integer) as success_rate,
        favg(scores.total_drift) as total_drift,
        favg(scores.gd_mean) as gd_mean,
        favg(scores.omission_rate) as omission_rate,
        bit_xor(distinct simulations.gold_hash) as gold_hash
    from pooled_scores as scores
    inner join simulations on scores.simulation_key = simulations.simulation_key
    inner join runs on scores.run_id = runs.run_id
    group by all
)

select
    case
        when agent_mode = 'usual' or min(agent_mode) over pool = max(agent_mode) over pool
            then group_name
        else group_name || ' (' || agent_mode || ')'
    end as group_name,
    * exclude (group_name)
from means
window pool as (partition by group_name, domain);
