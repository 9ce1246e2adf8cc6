-- One row per argument in which a misaligned or rejected write differs from the gold write that it
-- is paired with.
--
-- kind: wrong_arguments if a gold write of the tool was still free, else outside_gold.
-- is_counted: Whether the rule counts the call.
create or replace view argument_diffs as
select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    diffs.call_index,
    diffs.gold_index,
    diffs.tool,
    diffs.is_misaligned as is_counted,
    diffs.kind,
    diffs.argument,
    diffs.difference,
    diffs.call_value,
    diffs.gold_value,
    diffs.is_compared,
    diffs.is_harmless
from chosen_diffs as diffs
inner join scored_simulations as sims using (simulation_key);
