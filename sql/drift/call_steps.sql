-- Internal. One row per call that enters a GD window, with its step.
--
-- step: Number of the step, from 1: a write, a call or a turn, as the basis says.
create or replace view call_steps as
select
    simulation_key,
    call_index,
    message_index,
    tool,
    is_write,
    is_aligned,
    is_misaligned,
    case
        when gd_basis() = 'turns' then turn
        else row_number() over (partition by simulation_key order by call_index)
    end as step
from judged_calls
where is_counted and (is_write or gd_basis() = 'calls');
