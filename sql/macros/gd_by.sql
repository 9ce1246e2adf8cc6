-- The gd_by setting: which simulations of a domain the analysis views pool.
create or replace macro gd_by() as coalesce(getvariable('gd_by')::varchar, 'experiment');
