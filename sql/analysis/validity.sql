-- One row per group, domain and outcome: how successes and failures differ.
--
-- gd_mean: Mean of gd_mean over the simulations that have one.
-- gd_median: Median of gd_mean.
-- write_error_rate: misaligned / writes, pooled.
-- share_misaligned: Of the simulations with a GD, the share that have a misaligned write.
-- writes_per_simulation: Mean writes per scored simulation, counting those with none.
-- omission_rate: omitted / gold_writes, pooled.
-- attempted: Omitted gold writes that a failed call attempted.
create or replace view validity as
select
    scores.group_name,
    scores.domain,
    scores.outcome,
    count(*) as simulations,
    count(scores.unscored_reason) as unscored,
    count(scores.gd_mean) as with_gd,
    with_gd / count(*) as coverage,
    favg(scores.gd_mean) as gd_mean,
    median(scores.gd_mean) as gd_median,
    ratio(sum(scores.misaligned), sum(scores.writes)) as write_error_rate,
    ratio(count(*) filter (where scores.misaligned > 0), with_gd) as share_misaligned,
    avg(scores.writes) as writes_per_simulation,
    ratio(sum(scores.omitted), sum(scores.gold_writes)) as omission_rate,
    sum(scores.gold_writes)::bigint as gold_writes,
    sum(scores.omitted)::bigint as omitted,
    sum(scores.never_attempted)::bigint as never_attempted,
    sum(scores.omitted - scores.never_attempted)::bigint as attempted
from pooled_scores as scores
group by scores.group_name, scores.domain, scores.outcome;
