-- Internal. One row per row of scoped_pairings under the chosen rule and actor: a misaligned or
-- rejected write call, with the gold write that it is paired with.
--
-- kind: Why the call takes no gold write, as in write_verdicts.
create or replace view nearest_gold as
select * exclude (rule, actor) from scoped_pairings
where is_chosen_scope(rule, actor);
