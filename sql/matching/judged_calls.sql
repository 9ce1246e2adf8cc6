-- Internal. One row per call of the actor, with the gold write that it takes.
--
-- is_aligned: Whether it is a write that takes a gold write.
create or replace view judged_calls as
select
    typed_calls.simulation_key,
    typed_calls.call_index,
    typed_calls.message_index,
    typed_calls.turn,
    typed_calls.tool,
    typed_calls.is_write,
    typed_calls.is_counted,
    write_matches.gold_index,
    write_matches.gold_index is not null as is_aligned,
    typed_calls.is_write and typed_calls.is_counted and not is_aligned as is_misaligned
from typed_calls
left join write_matches using (simulation_key, call_index)
where typed_calls.is_actors;
