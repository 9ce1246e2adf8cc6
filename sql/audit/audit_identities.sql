-- One row per simulation whose counts do not add up, such as aligned + misaligned = writes, or in
-- which a call or gold write is matched twice. Any row is a fault in gd-sql.
--
-- detail: What is wrong, in words.
create or replace view audit_identities as
with matches as (
    select * from write_matches
),

untaken as (
    select
        gold.simulation_key,
        count(*) as untaken
    from write_actions as gold
    anti join matches
        on gold.simulation_key = matches.simulation_key and gold.action_index = matches.gold_index
    where gold.is_gold and (gd_actor() = 'both' or gold.is_agents)
    group by gold.simulation_key
),

taken_twice as (
    select simulation_key from matches
    group by simulation_key, call_index
    having count(*) > 1
    union
    select simulation_key from matches
    group by simulation_key, gold_index
    having count(*) > 1
),

identities as (
    select
        scores.run_id,
        scores.simulation_id,
        concat_ws(
            '; ',
            case
                when scores.aligned + scores.misaligned != scores.writes
                    then 'aligned + misaligned is not writes'
            end,
            case
                when scores.aligned + coalesce(untaken.untaken, 0) != scores.gold_writes
                    then 'aligned + omitted is not gold writes'
            end,
            case when taken_twice.simulation_key is not null then 'something is taken twice' end
        ) as detail
    from simulation_scores as scores
    left join untaken on scores.simulation_key = untaken.simulation_key
    left join taken_twice on scores.simulation_key = taken_twice.simulation_key
)

select
    run_id,
    simulation_id,
    detail
from identities
where detail != '';
