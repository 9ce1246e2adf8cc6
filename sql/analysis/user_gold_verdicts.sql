-- One row per gold write that is due from the user, with its verdict under the effective rule.
--
-- verdict: aligned, or for an omission, attempted or never_attempted.
-- call_index: The call that takes the gold write, or that attempted it.
create or replace view user_gold_verdicts as
select * exclude (rule, actor, is_agents) from scoped_gold_verdicts
where rule = 'effective' and actor = 'both' and not is_agents;
