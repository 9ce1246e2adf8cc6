-- Internal. One row per simulation with a reward and score, for the rank statistics.
--
-- score: Name of the score.
-- value: The score's value. Null if the simulation has none.
-- is_flagged: The trivial baseline: whether total_drift is above 0.
create or replace view score_values as
select
    group_name,
    domain,
    task_key,
    is_success,
    total_drift > 0 as is_flagged,
    unnest([
        'gd_mean',
        'gd_final',
        'gd_max',
        'write_error_rate',
        'omission_rate',
        'gd_or_omission',
        'total_drift'
    ]) as score,
    unnest([
        gd_mean,
        gd_final,
        gd_max,
        write_error_rate,
        omission_rate,
        gd_or_omission,
        total_drift
    ]) as value
from simulation_scores
where is_success is not null;
