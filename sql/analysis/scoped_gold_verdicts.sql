-- Internal. One row per scope and gold write of a scored simulation, with its verdict.
--
-- verdict: aligned, or for an omission, attempted or never_attempted.
-- call_index: The call that takes the gold write, or that attempted it.
-- is_needless: Whether it is omitted though the benchmark found the database right and no write
--   is wrong: the gold write changes nothing, or cannot run.
create or replace view scoped_gold_verdicts as
with writes as (
    select
        * exclude (action_index),
        action_index as gold_index
    from scoped_writes
    where is_gold
),

needless as (
    select
        writes.simulation_key,
        writes.gold_index
    from writes
    inner join database_agreement using (simulation_key)
    where
        writes.rule = 'effective' and writes.actor = 'both' and writes.is_omitted
        and database_agreement.has_needless_gold
),

attempts as (
    select * from scoped_pairings
    where is_attempt
)

select
    writes.rule,
    writes.actor,
    writes.is_agents,
    gold.simulation_key,
    gold.run_id,
    gold.simulation_id,
    gold.gold_index,
    gold.requestor,
    gold.tool,
    coalesce(gold.inner_arguments, gold.arguments) as arguments,
    case
        when not writes.is_omitted then 'aligned'
        when attempts.call_index is not null then 'attempted'
        else 'never_attempted'
    end as verdict,
    coalesce(writes.partner_index, attempts.call_index) as call_index,
    writes.is_omitted and needless.gold_index is not null as is_needless
from writes
inner join gold_actions as gold using (simulation_key, gold_index)
left join attempts using (rule, actor, simulation_key, gold_index)
left join needless using (simulation_key, gold_index)
semi join scored_simulations using (simulation_key);
