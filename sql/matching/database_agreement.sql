-- One row per scored retail, airline or banking simulation that has the benchmark's database check,
-- with its mismatches under the effective rule with both actors, whatever the settings. No score
-- uses this view.
--
-- misaligned: Write calls that the rule counts and that take no gold write.
-- omitted: Gold writes that no call takes.
-- omitted_gold: The gold_index of each omitted gold write.
-- agrees: Whether the two agree: no drift and a matching database, or drift and a differing one.
-- has_needless_gold: Whether the database matches though gold is omitted and no write is wrong.
create or replace view database_agreement as
with mismatches as (
    select
        simulation_key,
        count(*) filter (where is_misaligned) as misaligned,
        list_sort(list(action_index) filter (where is_gold)) as omitted_gold
    from scoped_mismatches
    where rule = 'effective' and actor = 'both' and (is_misaligned or is_gold)
    group by simulation_key
)

select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    sims.task_id,
    sims.is_db_match,
    coalesce(mismatches.misaligned, 0) as misaligned,
    coalesce(len(mismatches.omitted_gold), 0) as omitted,
    mismatches.omitted_gold,
    sims.is_db_match = (mismatches.simulation_key is null) as agrees,
    sims.is_db_match and coalesce(mismatches.misaligned = 0, false) as has_needless_gold
from scored_simulations as sims
left join mismatches on sims.simulation_key = mismatches.simulation_key
-- In telecom the reward ignores the database, and many routes are right.
where sims.is_db_match is not null and regexp_matches(sims.domain, '^(retail|airline|banking)');
