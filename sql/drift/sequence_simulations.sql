-- One row per scored simulation, in the cross-task order of its experiment and trial.
--
-- place: Place in the sequence, from 1: by start time, then by position in the file.
-- rolling_omission_rate: omitted / gold_writes over the last gd_window simulations.
create or replace view sequence_simulations as
with members as (
    select
        *,
        experiment as pool
    from simulation_scores
),

placed as (
    select
        experiment,
        trial,
        row_number() over (
            partition by experiment, trial order by started_at nulls last, position, run_id
        ) as place,
        simulation_key,
        run_id,
        simulation_id,
        domain,
        task_id,
        outcome,
        gd_mean,
        omission_rate,
        total_drift,
        omitted,
        gold_writes
    from counted_once('members')
    where unscored_reason is null
)

select
    *,
    ratio(sum(omitted) over recent, sum(gold_writes) over recent) as rolling_omission_rate
from placed
window recent as (
    partition by experiment, trial
    order by place
    rows between (gd_window() - 1) preceding and current row -- noqa: PRS
);
