-- Gives each staged simulation that is to be loaded its run, key and unique id.
create or replace temp table placed as
with slots as (
    select
        run_id,
        run_key,
        first_staged_key - first_position as key_shift,
        unnest(range(first_position, first_position + simulations)) as position
    from staged_parts
),

named as (
    select
        slots.run_key + slots.position - 1 as simulation_key,
        slots.run_id,
        slots.position,
        staged_simulations.* exclude (source_id),
        coalesce(staged_simulations.source_id, 'sim-' || slots.position) as given_id
    from staged_simulations
    inner join slots on staged_simulations.staged_key = slots.key_shift + slots.position
)

select
    * exclude (given_id),
    concat(
        given_id,
        '~' || nullif(row_number() over (partition by run_id, given_id order by position), 1)
    ) as simulation_id
from named;

insert into simulations by name
select
    placed.* exclude (staged_key, gold_source, gold_hash),
    coalesce(placed.gold_source, case when tasks.gold_hash is not null then 'task' end)
        as gold_source,
    coalesce(placed.gold_hash, tasks.gold_hash) as gold_hash
from placed
left join tasks using (run_id, task_id)
order by placed.simulation_key;
