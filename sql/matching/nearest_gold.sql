-- Internal. One row per failed write call whose tool has gold, with the gold write paired with it.
--
-- kind: Why the call takes no gold write, as in write_verdicts.
create or replace view nearest_gold as
select * exclude (rule, actor) from scoped_pairings
where is_chosen_scope(rule, actor);
