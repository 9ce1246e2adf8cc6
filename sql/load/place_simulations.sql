-- Gives each staged simulation that is to be loaded its run, key and unique id. One that lacks gold
-- or a count of preloaded messages takes its task's.
create or replace temp table placed as
with named as (
    select
        staged_simulations.staged_key,
        staged_places.first_key + staged_places.position - 1 as simulation_key,
        staged_places.run_id,
        staged_places.position,
        coalesce(staged_simulations.source_id, 'sim-' || staged_places.position) as given_id,
        staged_simulations.task_id,
        staged_simulations.gold_hash,
        staged_simulations.preloaded_messages
    from staged_simulations
    inner join staged_places using (staged_key)
)

select
    named.staged_key,
    named.simulation_key,
    named.run_id,
    concat(
        named.given_id,
        '~' || nullif(
            row_number() over (partition by named.run_id, named.given_id order by named.position), 1
        )
    ) as simulation_id,
    named.position,
    named.task_id,
    named.gold_hash is null and tasks.gold_hash is not null as takes_task_gold,
    coalesce(named.gold_hash, tasks.gold_hash) as gold_hash,
    coalesce(named.preloaded_messages, tasks.preloaded_messages, 0) as preloaded_messages
from named
left join tasks using (run_id, task_id);
