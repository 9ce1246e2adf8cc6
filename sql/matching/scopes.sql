-- Internal. One row per scope: a rule and an actor under which writes are matched. The scopes are
-- the exact rule with the chosen actor, and the effective rule with each actor, which causes and
-- the database check need whatever the settings. The views named scoped_* hold rows for all three.
--
-- rule: exact or effective.
-- actor: agent or both.
create or replace view scopes as
select * from (
    values ('exact', gd_actor()), ('effective', 'agent'), ('effective', 'both')
) as scopes (rule, actor);
