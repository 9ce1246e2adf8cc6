-- Internal. One row per simulation and write tool that it calls or should call.
--
-- writes: Write calls that the rule counts.
-- gold_writes: Gold writes due from the actor.
-- never_attempted: Omitted gold writes that were never attempted: per tool, the omissions less the
--   misaligned or rejected calls, and at least 0.
create or replace view tool_demand as
select
    simulation_key,
    tool,
    count(*) filter (where not is_gold and (gd_rule() = 'exact' or not is_rejected)) as writes,
    count(*) filter (where is_gold) as gold_writes,
    -- omitted - failed attempts = (gold - aligned) - (attempts - aligned) = gold - attempts
    greatest(0, gold_writes - count(*) filter (where not is_gold)) as never_attempted
from write_actions
where gd_actor() = 'both' or is_agents
group by simulation_key, tool;
