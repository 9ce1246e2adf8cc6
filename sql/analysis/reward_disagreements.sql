-- One row per scored simulation that succeeded with a total_drift above 0, or failed with a
-- total_drift of 0.
--
-- disagreement: success_with_mismatch, or failure_without_mismatch.
create or replace view reward_disagreements as
select
    simulation_key,
    run_id,
    run_name,
    simulation_id,
    domain,
    task_id,
    trial,
    case when is_success then 'success_with_mismatch' else 'failure_without_mismatch' end
        as disagreement,
    reward,
    misaligned,
    omitted,
    termination_reason
from simulation_scores
where is_success = (total_drift > 0);
