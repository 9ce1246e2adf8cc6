-- One row per group and domain, setting the official checks beside gd-sql's matching.
--
-- checks: Official action checks.
-- checks_reproduced: Checks for which gd-sql reaches the official verdict.
-- write_checks: Official checks of what tau2 counts as a write.
-- write_checks_reproduced: Write checks for which gd-sql reaches the official verdict.
-- official_write_matches: Write checks that the benchmark marks as matched, in scored simulations.
-- aligned: Aligned writes. Differs from official_write_matches through repeats, dispatchers and
--   the actor, and where simulations have no checks.
-- db_checks: Scored retail, airline and banking simulations that have a database check.
-- db_checks_agreeing: The db_checks that agree with the effective rule, as in database_agreement.
create or replace view reconciliation as
with per_simulation as (
    select
        simulation_key,
        count(*) as checks,
        count(*) filter (where is_reproduced) as reproduced,
        count(*) filter (where is_write_check) as write_checks,
        count(*) filter (where is_write_check and is_reproduced) as writes_reproduced,
        count(*) filter (where is_write_check and official_match) as write_matches
    from check_parity
    group by simulation_key
)

select
    scores.group_name,
    scores.domain,
    coalesce(sum(parity.checks), 0)::bigint as checks,
    coalesce(sum(parity.reproduced), 0)::bigint as checks_reproduced,
    coalesce(sum(parity.write_checks), 0)::bigint as write_checks,
    coalesce(sum(parity.writes_reproduced), 0)::bigint as write_checks_reproduced,
    coalesce(sum(parity.write_matches) filter (where scores.unscored_reason is null), 0)::bigint
        as official_write_matches,
    sum(scores.aligned)::bigint as aligned,
    count(database_agreement.agrees) as db_checks,
    count(*) filter (where database_agreement.agrees) as db_checks_agreeing
from pooled_scores as scores
left join per_simulation as parity using (simulation_key)
left join database_agreement using (simulation_key)
group by scores.group_name, scores.domain;
