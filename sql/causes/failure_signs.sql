-- One row per failure and sign of why it failed. The first sign is its cause. The others answer
-- such questions as how many conversations that were cut short had already gone wrong.
--
-- message_index: The turning point: the message at which it went wrong. Null if there is none.
create or replace view failure_signs as
select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    sims.run_name,
    sims.group_name,
    sims.domain,
    sims.task_id,
    sims.task_key,
    sims.trial,
    sims.is_earlier_copy,
    signs.cause,
    coalesce(
        case when signs.cause in ('order_only', 'wrong_arguments') then tools_and_arguments end,
        signs.detail
    ) as detail,
    signs.message_index,
    signs.precedence
from ordered_signs as signs
inner join simulation_status as sims using (simulation_key)
left join wrong_argument_details using (simulation_key);
