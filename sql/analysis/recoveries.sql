-- One row per gold write of a scored simulation that a misaligned or rejected call attempted.
--
-- is_recovered: Whether a later call takes the gold write.
-- call_index: The first call that attempted the gold write.
create or replace view recoveries as
with first_attempts as (
    select
        simulation_key,
        gold_index,
        min(call_index) as call_index
    from nearest_gold
    group by simulation_key, gold_index
)

select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    sims.group_name,
    sims.domain,
    sims.task_id,
    sims.task_key,
    sims.is_earlier_copy,
    first_attempts.gold_index,
    first_attempts.call_index,
    write_matches.call_index is not null as is_recovered
from first_attempts
inner join scored_simulations as sims using (simulation_key)
left join write_matches using (simulation_key, gold_index)
-- A wrong call after the gold write was taken is no attempt at it.
where coalesce(first_attempts.call_index < write_matches.call_index, true);
