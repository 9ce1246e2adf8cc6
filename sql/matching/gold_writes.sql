-- Internal. One row per gold write that is due from the actor being scored.
create or replace view gold_writes as
select gold_actions.*
from gold_actions
inner join tool_types using (run_id, tool)
inner join runs using (run_id)
where
    tool_types.tool_type = 'write'
    and (gd_actor() = 'both' or runs.is_solo or gold_actions.requestor = 'assistant');
