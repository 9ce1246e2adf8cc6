-- Internal. One row per side of a comparison and simulation, with each conversation once in a side.
--
-- side: Number of the side.
create or replace view compared_simulations as
with members as (
    select
        compared_sides.side as pool,
        scores.*
    from simulation_scores as scores
    inner join compared_sides using (run_id)
)

select
    pool as side,
    * exclude (pool)
from counted_once('members');
