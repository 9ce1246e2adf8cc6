-- Internal. One row per aligned write, with the gold write that it takes.
create or replace view write_matches as
-- "Each call in order takes its first free gold" and "each gold in order takes its first free call"
-- give the same pairs. Folding over gold keeps the state small when an agent loops.
with candidates as (
    select
        simulation_key,
        tool,
        gold_index,
        list_sort(list(call_index)) as call_indexes
    from write_pairs
    where is_counted and is_match
    group by simulation_key, tool, gold_index
),

queues as (
    select
        simulation_key,
        tool,
        list_sort(list({ 'gold_index': gold_index, 'call_indexes': call_indexes })) as queue
    from candidates
    group by simulation_key, tool
),

taken as (
    select
        simulation_key,
        tool,
        unnest(list_transform(queue, lambda g: g.gold_index)) as gold_index,
        unnest(take_in_turn(list_transform(queue, lambda g: g.call_indexes))) as call_index
    from queues
)

select
    simulation_key,
    tool,
    gold_index,
    call_index
from taken
where call_index > 0;
