-- The facts that call_meanings.sql reads, taken from the tables for one range of simulations.
create or replace temp view message_facts as
select * from messages
where simulation_key >= getvariable('first_key') and simulation_key < getvariable('end_key');

create or replace temp view call_facts as
select * from tool_calls
where simulation_key >= getvariable('first_key') and simulation_key < getvariable('end_key');
