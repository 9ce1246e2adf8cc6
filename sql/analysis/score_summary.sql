-- One row per group and domain, with its success rate and mean scores.
--
-- scored: Simulations that get a score.
-- unscored: Simulations that get no score. unscored_counts gives the reasons.
-- successes: Simulations with a reward of 1.
-- failures: Simulations with another reward.
-- success_rate: successes / (successes + failures).
-- with_gd: Simulations that have a GD.
-- coverage: The share of the simulations that have a GD.
-- gd_mean: Mean of gd_mean over the simulations that have one.
-- omission_rate: omitted / gold_writes, pooled over the scored simulations.
-- total_drift: Mean of total_drift over the scored simulations.
create or replace view score_summary as
select
    scores.group_name,
    scores.domain,
    count(*) as simulations,
    count(scores.writes) as scored,
    count(scores.unscored_reason) as unscored,
    count(*) filter (where scores.is_success) as successes,
    count(*) filter (where not scores.is_success) as failures,
    ratio(successes, successes + failures) as success_rate,
    count(scores.gd_mean) as with_gd,
    with_gd / count(*) as coverage,
    favg(scores.gd_mean) as gd_mean,
    ratio(sum(scores.omitted), sum(scores.gold_writes)) as omission_rate,
    favg(scores.total_drift) as total_drift,
    sum(scores.writes)::bigint as writes,
    sum(scores.aligned)::bigint as aligned,
    sum(scores.misaligned)::bigint as misaligned,
    sum(scores.gold_writes)::bigint as gold_writes,
    sum(scores.omitted)::bigint as omitted,
    sum(scores.never_attempted)::bigint as never_attempted
from pooled_scores as scores
group by scores.group_name, scores.domain;
