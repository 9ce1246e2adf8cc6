-- Internal. One row per simulation that gd_exclude_tasks leaves in, with its run's labels.
--
-- group_name: The experiment, the run, the model or "all runs", as the gd_by setting says. A
--   model's name is followed by "(solo)" or "(shown the gold)" for such runs.
-- task_key: Identifies the task across the runs of its domain. Intervals resample by this key,
--   since the trials of a task are not independent.
-- is_success: Whether the reward is within 1e-6 of 1. Null if there is no reward.
-- outcome: success, failure or no_reward.
create or replace view included_simulations as
select
    simulations.simulation_key,
    simulations.run_id,
    simulations.simulation_id,
    runs.run_name,
    runs.experiment,
    case
        when gd_by() = 'run' then runs.run_name
        when gd_by() = 'model'
            then coalesce(runs.agent_model, runs.experiment) || case
                when runs.was_shown_gold then ' (shown the gold)'
                when runs.is_solo then ' (solo)'
                else ''
            end
        -- Runs of unknown domains are pooled only if the user says that they belong together.
        when gd_by() = 'experiment' or runs.domain is null then runs.experiment
        else 'all runs'
    end as group_name,
    runs.agent_model,
    runs.domain,
    simulations.task_id,
    coalesce(runs.domain, '') || ':'
    || coalesce(simulations.task_id, runs.run_id || simulations.simulation_id) as task_key,
    simulations.trial,
    simulations.position,
    simulations.started_at,
    simulations.termination_reason,
    simulations.reward,
    simulations.is_db_match,
    abs(simulations.reward - 1) <= 1e-6 as is_success,
    case is_success when true then 'success' when false then 'failure' else 'no_reward' end
        as outcome,
    simulations.has_transcript,
    simulations.gold_hash
from simulations
inner join runs on simulations.run_id = runs.run_id
where gd_settings_are_valid() and not is_excluded_task(runs.domain, simulations.task_id);
