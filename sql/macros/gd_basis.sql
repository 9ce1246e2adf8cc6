-- The gd_basis setting: what counts as a step.
create or replace macro gd_basis() as coalesce(getvariable('gd_basis')::varchar, 'writes');
