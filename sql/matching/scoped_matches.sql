-- Internal. One row per scope and aligned write, with the gold write that it takes.
create or replace view scoped_matches as
-- "Each call in order takes its first free gold" and "each gold in order takes its first free call"
-- give the same pairs. Going by gold keeps the lists short when an agent loops.
with candidates as (
    select
        scopes.rule,
        scopes.actor,
        pairs.simulation_key,
        pairs.tool,
        pairs.strictness,
        pairs.gold_index,
        list_sort(list(pairs.call_index)) as call_indexes
    from write_pairs as pairs
    cross join scopes
    where
        (pairs.is_exact_match or pairs.is_effective_match)
        and (scopes.actor = 'both' or pairs.is_agents)
        and case scopes.rule
            when 'exact' then pairs.is_exact_match
            else pairs.is_effective_match and not pairs.is_rejected
        end
    group by all
),

queues as (
    select
        rule,
        actor,
        simulation_key,
        tool,
        list_sort(list({
            'looseness': -strictness, 'gold_index': gold_index, 'call_indexes': call_indexes
        })) as queue
    from candidates
    group by rule, actor, simulation_key, tool
),

taken as (
    select
        * exclude (queue),
        unnest(list_transform(queue, lambda g: g.gold_index)) as gold_index,
        unnest(take_in_turn(list_transform(queue, lambda g: g.call_indexes))) as call_index
    from queues
)

select * from taken
where call_index > 0;
