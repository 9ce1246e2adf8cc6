-- Moves one chunk of staged rows into the tables.
insert into simulations by name
select
    placed.* exclude (staged_key, takes_task_gold),
    staged_simulations.* exclude (
        staged_key, source_id, task_id, gold_source, gold_hash, preloaded_messages
    ),
    if(placed.takes_task_gold, 'task', staged_simulations.gold_source) as gold_source,
    coalesce(turn_counts.turns, 0) as turns
from staged_simulations
inner join placed using (staged_key)
left join turn_counts using (simulation_key)
order by placed.simulation_key;

insert into messages by name
select * from message_facts;

insert into tool_calls by name
select
    call_facts.*,
    call_meanings.* exclude (simulation_key, call_index)
from call_facts
inner join call_meanings using (simulation_key, call_index);

insert into gold_actions by name
select
    placed.simulation_key,
    placed.run_id,
    placed.simulation_id,
    staged_gold_actions.* exclude (staged_key)
from staged_gold_actions
inner join placed using (staged_key);

insert into action_checks by name
select
    placed.simulation_key,
    placed.run_id,
    placed.simulation_id,
    staged_action_checks.* exclude (staged_key)
from staged_action_checks
inner join placed using (staged_key);

insert into outcome_checks by name
select
    placed.simulation_key,
    placed.run_id,
    placed.simulation_id,
    staged_outcome_checks.* exclude (staged_key)
from staged_outcome_checks
inner join placed using (staged_key);
