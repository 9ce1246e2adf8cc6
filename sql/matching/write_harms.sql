-- Internal. One row per misaligned write, with its effect on the database.
--
-- harm: For a misaligned write: rejected, harmless if the effective rule aligns it, else harmful.
create or replace view write_harms as
select
    simulation_key,
    tool,
    action_index as call_index,
    case
        when is_rejected then 'rejected'
        when bool_or(is_misaligned and rule = 'effective') then 'harmful'
        else 'harmless'
    end as harm
from scoped_mismatches
where actor = gd_actor() and is_misaligned
group by simulation_key, tool, action_index, is_rejected
having bool_or(rule = gd_rule());
