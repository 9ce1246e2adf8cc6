-- One row per value that a write with wrong arguments holds and its gold lacks, or the reverse, and
-- where it came from. Positions in lists and harmless differences are ignored.
--
-- message_index: The first earlier user message or tool result that holds the value.
-- path: The value's place without list positions, such as passengers[].dob.
-- value: The value as text.
-- origin: A text value has the origin user or tool, by the first earlier message that holds it, or
--   else not_found. Any other value has the origin computed.
create or replace view value_origins as
select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    leaves.call_index,
    leaves.tool,
    leaves.argument,
    leaves.path,
    leaves.leaf,
    leaves.side,
    leaves.value,
    leaves.origin,
    leaves.origin_index as message_index
from traced_leaves as leaves
inner join scored_simulations as sims using (simulation_key)
where leaves.is_wrong_value;
