-- Internal. One row per scope and gold write of a scored simulation, with its verdict.
--
-- verdict: aligned, or for an omission, attempted or never_attempted.
-- call_index: The call that takes the gold write, or that attempted it.
-- is_needless: Whether it is omitted though the benchmark found the database right and no write
--   is wrong: the gold write changes nothing, or cannot run.
create or replace view scoped_gold_verdicts as
with gold as (
    select
        scopes.rule,
        scopes.actor,
        actions.simulation_key,
        actions.action_index as gold_index,
        actions.is_agents,
        actions.requestor,
        actions.tool,
        actions.arguments
    from write_actions as actions
    cross join scopes
    where actions.is_gold and (scopes.actor = 'both' or actions.is_agents)
),

needless as (
    select
        simulation_key,
        unnest(omitted_gold) as gold_index
    from database_agreement
    where has_needless_gold
),

attempts as (
    select * from scoped_pairings
    where is_attempt
)

select
    gold.rule,
    gold.actor,
    gold.is_agents,
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    gold.gold_index,
    gold.requestor,
    gold.tool,
    gold.arguments,
    case
        when matches.call_index is not null then 'aligned'
        when attempts.call_index is not null then 'attempted'
        else 'never_attempted'
    end as verdict,
    coalesce(matches.call_index, attempts.call_index) as call_index,
    verdict != 'aligned' and needless.gold_index is not null as is_needless
from gold
inner join scored_simulations as sims using (simulation_key)
left join scoped_matches as matches using (rule, actor, simulation_key, gold_index)
left join attempts using (rule, actor, simulation_key, gold_index)
left join needless using (simulation_key, gold_index);
