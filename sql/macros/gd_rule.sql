-- The gd_rule setting: how a call is compared with gold.
create or replace macro gd_rule() as coalesce(getvariable('gd_rule')::varchar, 'exact');
