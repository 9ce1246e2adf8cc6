-- The gd_actor setting: whose calls and gold are scored.
create or replace macro gd_actor() as coalesce(getvariable('gd_actor')::varchar, 'agent');
