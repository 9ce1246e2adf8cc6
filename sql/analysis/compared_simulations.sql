-- Internal. One row per simulation of the two sides that the gd_a and gd_b settings name.
--
-- side: a or b.
create or replace view compared_simulations as
select
    sides.side,
    scores.*
from simulation_scores as scores
inner join (
    values ('a', getvariable('gd_a')::varchar[]), ('b', getvariable('gd_b')::varchar[])
) as sides (side, labels)
    on list_has_any(sides.labels, [scores.run_id, scores.run_name, scores.experiment]);
