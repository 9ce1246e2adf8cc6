-- One row per gold write of a scored simulation, with its verdict.
--
-- verdict: aligned, or for an omission, attempted or never_attempted.
-- call_index: The call that takes the gold write, or that attempted it.
create or replace view gold_verdicts as
select
    gold_writes.simulation_key,
    gold_writes.run_id,
    gold_writes.simulation_id,
    gold_writes.gold_index,
    gold_writes.requestor,
    gold_writes.tool,
    coalesce(gold_writes.inner_arguments, gold_writes.arguments) as arguments,
    case
        when write_matches.call_index is not null then 'aligned'
        when gold_attempts.call_index is not null then 'attempted'
        else 'never_attempted'
    end as verdict,
    coalesce(write_matches.call_index, gold_attempts.call_index) as call_index
from gold_writes
left join write_matches using (simulation_key, gold_index)
left join gold_attempts using (simulation_key, gold_index)
semi join scored_simulations using (simulation_key);
