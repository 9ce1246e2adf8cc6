-- One row per counted write of a scored simulation, with what came before it.
--
-- write_number: Place of the write among its conversation's counted writes, from 1.
-- is_after_misaligned: Whether the write before it was misaligned. Null for the first.
-- prompt_tokens: Tokens that the agent read to make the write. Null if the file does not say, and
--   for the user's writes.
create or replace view write_dynamics as
with writes as (
    select
        simulation_key,
        call_index,
        message_index,
        turn,
        tool,
        is_misaligned,
        row_number() over in_order as write_number,
        lag(is_misaligned) over in_order as is_after_misaligned
    from judged_calls
    where is_write and is_counted
    window in_order as (partition by simulation_key order by call_index)
),

contexts as (
    select
        simulation_key,
        message_index,
        prompt_tokens
    from messages
    where role = 'assistant' and prompt_tokens > 0
)

select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    sims.experiment,
    sims.group_name,
    sims.domain,
    sims.task_id,
    sims.task_key,
    sims.is_earlier_copy,
    writes.call_index,
    writes.tool,
    writes.write_number,
    writes.turn,
    contexts.prompt_tokens,
    writes.is_after_misaligned,
    writes.is_misaligned
from writes
inner join scored_simulations as sims using (simulation_key)
left join contexts using (simulation_key, message_index);
