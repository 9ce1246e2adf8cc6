-- One row per scored simulation and write tool that it calls or should call.
create or replace view tool_tallies as
with taken as (
    select
        simulation_key,
        tool,
        count(*) as taken
    from write_matches
    group by simulation_key, tool
)

select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    sims.group_name,
    sims.domain,
    sims.task_id,
    sims.outcome,
    tool_demand.tool,
    tool_demand.writes,
    coalesce(taken.taken, 0) as aligned,
    tool_demand.writes - aligned as misaligned,
    tool_demand.gold_writes,
    tool_demand.gold_writes - aligned as omitted,
    tool_demand.never_attempted
from tool_demand
inner join scored_simulations as sims using (simulation_key)
left join taken using (simulation_key, tool);
