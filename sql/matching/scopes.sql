-- Internal. One row per rule and actor under which writes are matched. Causes and the database
-- check need the effective rule whatever the settings, so the views named scoped_* hold all three.
--
-- rule: exact or effective.
-- actor: agent or both.
create or replace view scopes as
select * from (
    values ('exact', gd_actor()), ('effective', 'agent'), ('effective', 'both')
) as scopes (rule, actor);
