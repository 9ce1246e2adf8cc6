-- One row per pair of trials that have the same group, task and gold and differ in total_drift:
-- data for training on preferences. The rows grow with the square of a task's trials.
--
-- better_run_id: The run of the trial that drifts less.
-- better_simulation_id: The trial that drifts less.
-- worse_run_id: The run of the trial that drifts more.
-- worse_simulation_id: The trial that drifts more.
-- better_drift: The lower total_drift.
-- worse_drift: The higher total_drift.
-- better_reward: The benchmark's reward for the better trial.
-- worse_reward: The benchmark's reward for the worse trial.
create or replace view preference_pairs as
with trials as (
    select
        scores.*,
        simulations.gold_hash
    from pooled_scores as scores
    inner join simulations using (simulation_key)
)

select
    better.group_name,
    better.domain,
    better.task_id,
    better.run_id as better_run_id,
    better.simulation_id as better_simulation_id,
    worse.run_id as worse_run_id,
    worse.simulation_id as worse_simulation_id,
    better.total_drift as better_drift,
    worse.total_drift as worse_drift,
    better.reward as better_reward,
    worse.reward as worse_reward
from trials as better
inner join trials as worse using (group_name, task_key, gold_hash)
where better.total_drift < worse.total_drift;
