-- Internal. One row per simulation and write tool that it calls or should call.
--
-- writes: Write calls that the rule counts.
-- gold_writes: Gold writes due from the actor.
-- never_attempted: Omitted gold writes beyond the failed attempts at their tool.
create or replace view tool_demand as
with actions as (
    select
        simulation_key,
        tool,
        is_counted,
        false as is_gold
    from typed_calls
    where is_actors and is_write
    union all
    select
        simulation_key,
        tool,
        false as is_counted,
        true as is_gold
    from gold_writes
)

select
    simulation_key,
    tool,
    count(*) filter (where is_counted) as writes,
    count(*) filter (where is_gold) as gold_writes,
    -- omitted - failed attempts = (gold - aligned) - (attempts - aligned) = gold - attempts
    greatest(0, count(*) filter (where is_gold) - count(*) filter (where not is_gold))
        as never_attempted
from actions
group by simulation_key, tool;
