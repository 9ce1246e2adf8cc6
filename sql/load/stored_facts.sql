-- The facts that call_meanings.sql reads, taken from the tables.
create or replace temp view message_facts as select * from messages;

create or replace temp view call_facts as select * from tool_calls;
