-- One row per simulation in which the effective rule and the benchmark's database check disagree.
--
-- detail: What is wrong, in words.
create or replace view audit_db_disagreements as
select
    run_id,
    simulation_id,
    task_id,
    case
        when not is_db_match then 'the database differs, yet every write is as due'
        when has_needless_gold
            then 'the database matches without ' || omitted || ' gold: that gold is needless'
        else
            'the database matches despite ' || misaligned || ' misaligned and ' || omitted
            || ' omitted'
    end as detail
from database_agreement
where not agrees;
