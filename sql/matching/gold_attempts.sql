-- Internal. One row per omitted gold write that a failed call attempted. A call attempts only one.
create or replace view gold_attempts as
with matches as (
    select * from write_matches
),

candidates as (
    select
        write_pairs.simulation_key,
        write_pairs.tool,
        write_pairs.gold_index,
        list_sort(list({
            'distance': len(write_pairs.differences), 'call_index': write_pairs.call_index
        })) as calls
    from write_pairs
    anti join matches as used_calls using (simulation_key, call_index)
    anti join matches as used_gold using (simulation_key, gold_index)
    group by write_pairs.simulation_key, write_pairs.tool, write_pairs.gold_index
),

-- The gold write with the closest call chooses first.
queues as (
    select
        simulation_key,
        list_sort(list({
            'distance': calls[1].distance,
            'gold_index': gold_index,
            'call_indexes': list_transform(calls, lambda c: c.call_index)
        })) as queue
    from candidates
    group by simulation_key, tool
),

taken as (
    select
        simulation_key,
        unnest(list_transform(queue, lambda g: g.gold_index)) as gold_index,
        unnest(take_in_turn(list_transform(queue, lambda g: g.call_indexes))) as call_index
    from queues
)

select
    simulation_key,
    gold_index,
    call_index
from taken
where call_index > 0;
