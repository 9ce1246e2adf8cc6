-- Internal. One row per run of the two sides that the gd_a and gd_b settings name. A command that
-- makes many comparisons at once shadows it with a temporary view that has more sides.
--
-- side: Number of the side.
-- baseline: The side that this one is compared with. Null if it is a baseline itself.
create or replace view compared_sides as
select
    sides.side,
    sides.baseline,
    runs.run_id
from runs
inner join (
    values (0, null, getvariable('gd_a')::varchar[]), (1, 0, getvariable('gd_b')::varchar[])
) as sides (side, baseline, labels)
    on list_has_any(sides.labels, [runs.run_id, runs.run_name, runs.experiment]);
