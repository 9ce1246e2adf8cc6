-- Internal. One row per scope and misaligned or rejected write call whose tool has gold, with the
-- gold write that it is compared with: the omitted one that it attempted, or else the nearest.
--
-- is_attempt: Whether the call counts as the attempt at that omitted gold write. A call attempts at
--   most one, and a gold write has at most one attempt.
-- kind: repeat, wrong_arguments or outside_gold. Null for a call that matches gold but that the
--   effective rule leaves out as rejected.
create or replace view scoped_pairings as
-- Packing the matches into a list and unnesting it makes DuckDB's planner estimate few rows. It
-- then builds the joins' hash tables from the matches, and not from the far larger write_pairs.
with matches as (
    select unnest(list(scoped_matches), recursive := true) from scoped_matches -- noqa: AL03
),

in_scope as (
    select
        scopes.*,
        pairs.*
    from write_pairs as pairs
    cross join scopes
    where scopes.actor = 'both' or pairs.is_agents
),

candidates as (
    select
        in_scope.rule,
        in_scope.actor,
        in_scope.simulation_key,
        in_scope.tool,
        in_scope.call_index,
        in_scope.gold_index,
        in_scope.distance,
        takers.call_index as taken_by,
        in_scope.rule = 'exact' or not in_scope.is_rejected as is_misaligned,
        case in_scope.rule when 'exact' then is_exact_match else is_effective_match end as is_match
    from in_scope
    anti join matches using (rule, actor, simulation_key, call_index)
    left join matches as takers using (rule, actor, simulation_key, gold_index)
),

omitted as (
    select
        rule,
        actor,
        simulation_key,
        tool,
        gold_index,
        min(distance) as distance,
        list(call_index order by distance, call_index) as call_indexes
    from candidates
    where taken_by is null
    group by all
),

-- The gold write with the closest call chooses first.
queues as (
    select
        rule,
        actor,
        simulation_key,
        list_sort(list({
            'distance': distance, 'gold_index': gold_index, 'call_indexes': call_indexes
        })) as queue
    from omitted
    group by rule, actor, simulation_key, tool
),

attempts as (
    select
        * exclude (queue),
        unnest(list_transform(queue, lambda g: g.gold_index)) as gold_index,
        unnest(take_in_turn(list_transform(queue, lambda g: g.call_indexes))) as call_index
    from queues
),

nearest as (
    select
        rule,
        actor,
        simulation_key,
        tool,
        call_index,
        is_misaligned,
        arg_min(gold_index, (not is_match, distance, -coalesce(taken_by, 1e9::integer), gold_index))
            as gold_index,
        bool_or(is_match) as has_match,
        bool_or(coalesce(taken_by > call_index, true)) as has_open_gold
    from candidates
    group by all
)

select
    nearest.rule,
    nearest.actor,
    nearest.simulation_key,
    nearest.tool,
    nearest.call_index,
    nearest.is_misaligned,
    coalesce(attempts.gold_index, nearest.gold_index) as gold_index,
    attempts.gold_index is not null as is_attempt,
    case
        when nearest.has_match then case when nearest.is_misaligned then 'repeat' end
        when nearest.has_open_gold then 'wrong_arguments'
        else 'outside_gold'
    end as kind
from nearest
left join attempts using (rule, actor, simulation_key, call_index);
