-- Internal. One row per simulation, with what is known after its first 1, 2 and 3 writes.
--
-- after_1_write: Whether the first write is misaligned, as 0 or 1.
-- after_2_writes: The misaligned share of the first 2 writes, or of all if there are fewer.
-- after_3_writes: The same for the first 3.
-- progress: For each of those writes, the share of the conversation's messages sent by then.
create or replace view early_values as
with openings as (
    select
        simulation_key,
        min_by(is_misaligned::integer, call_index, 3) as errors,
        min_by(message_index, call_index, 3) as message_indexes
    from judged_calls
    where is_write and is_counted
    group by simulation_key
)

select
    scores.simulation_key,
    scores.group_name,
    scores.domain,
    scores.task_key,
    scores.is_earlier_copy,
    scores.is_success,
    scores.total_drift,
    scores.writes,
    list_avg(openings.errors[1:1]) as after_1_write,
    list_avg(openings.errors[1:2]) as after_2_writes,
    list_avg(openings.errors[1:3]) as after_3_writes,
    list_transform(openings.message_indexes, lambda m: m / simulations.messages) as progress
from simulation_scores as scores
inner join simulations on scores.simulation_key = simulations.simulation_key
left join openings
    on case when scores.writes > 0 then scores.simulation_key end = openings.simulation_key;
