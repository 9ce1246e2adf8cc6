-- The facts that call_meanings.sql reads, taken from the staged rows.
create or replace temp view message_facts as
select
    placed.simulation_key,
    placed.run_id,
    placed.simulation_id,
    staged_messages.* exclude (staged_key, sent_at),
    -- The cast refuses a lower-case t.
    coalesce(
        try_cast(staged_messages.sent_at as timestamp), upper(staged_messages.sent_at)::timestamp
    ) as sent_at,
    staged_messages.message_index <= placed.preloaded_messages as is_preloaded
from staged_messages
inner join placed using (staged_key);

create or replace temp view call_facts as
select
    placed.simulation_key,
    placed.run_id,
    placed.simulation_id,
    staged_tool_calls.* exclude (staged_key),
    staged_tool_calls.message_index <= placed.preloaded_messages as is_preloaded
from staged_tool_calls
inner join placed using (staged_key);
