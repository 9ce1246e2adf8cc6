-- Updates the stored rows that differ from what call_meanings.sql worked out.
update tool_calls set
    turn = meant.turn,
    result_index = meant.result_index,
    is_rejected = meant.is_rejected,
    is_unreadable = meant.is_unreadable
from call_meanings as meant
where
    tool_calls.simulation_key = meant.simulation_key
    and tool_calls.call_index = meant.call_index
    and (tool_calls.turn, tool_calls.result_index, tool_calls.is_rejected, tool_calls.is_unreadable)
    is distinct from (meant.turn, meant.result_index, meant.is_rejected, meant.is_unreadable);

update simulations set turns = turn_counts.turns
from turn_counts
where
    simulations.simulation_key = turn_counts.simulation_key
    and simulations.turns != turn_counts.turns;

drop view turn_counts;
drop table call_meanings;
drop table message_turns;
drop view call_facts;
drop view message_facts;
