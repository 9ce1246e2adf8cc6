-- Internal. One row per comparison and side of it.
--
-- comparison: Number of the comparison. It is 1 for gd_a against gd_b.
-- is_b: Whether the side is the candidate, B, and not the baseline, A.
-- side: Number of the side.
create or replace view compared_roles as
select distinct
    side as comparison,
    unnest([baseline, side]) as side,
    unnest([false, true]) as is_b
from compared_sides
where baseline is not null;
