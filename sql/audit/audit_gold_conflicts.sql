-- One row per simulation whose checks and task list different gold. Scoring uses that of the
-- checks.
--
-- detail: What is wrong, in words.
create or replace view audit_gold_conflicts as
select
    sims.run_id,
    sims.simulation_id,
    sims.task_id,
    'the checks hold other gold than task ' || sims.task_id || ' lists' as detail
from included_simulations as sims
inner join tasks using (run_id, task_id)
where sims.gold_hash != tasks.gold_hash;
