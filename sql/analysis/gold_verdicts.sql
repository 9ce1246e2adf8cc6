-- One row per gold write of a scored simulation, with its verdict.
--
-- verdict: aligned, or for an omission, attempted or never_attempted.
-- call_index: The call that takes the gold write, or that attempted it.
create or replace view gold_verdicts as
select * exclude (rule, actor, is_agents) from scoped_gold_verdicts
where is_chosen_scope(rule, actor);
