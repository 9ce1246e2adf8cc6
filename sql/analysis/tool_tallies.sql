-- One row per scored simulation and write tool that it calls or should call.
--
-- rejected: Misaligned writes that the tool rejected.
-- harmless: Misaligned writes that the effective rule aligns.
-- harmful: The other misaligned writes, which reached the database.
create or replace view tool_tallies as
with wrong as (
    select
        simulation_key,
        tool,
        count(*) as misaligned,
        count(*) filter (where harm = 'rejected') as rejected,
        count(*) filter (where harm = 'harmless') as harmless,
        count(*) filter (where harm = 'harmful') as harmful
    from write_harms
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
    sims.is_earlier_copy,
    tool_demand.tool,
    tool_demand.writes,
    tool_demand.writes - coalesce(wrong.misaligned, 0) as aligned,
    coalesce(wrong.misaligned, 0) as misaligned,
    tool_demand.gold_writes,
    tool_demand.gold_writes - aligned as omitted,
    tool_demand.never_attempted,
    coalesce(wrong.rejected, 0) as rejected,
    coalesce(wrong.harmless, 0) as harmless,
    coalesce(wrong.harmful, 0) as harmful
from tool_demand
inner join scored_simulations as sims using (simulation_key)
left join wrong using (simulation_key, tool);
