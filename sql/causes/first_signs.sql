-- Internal. One row per failure, with its cause but no detail. It is much quicker to compute than
-- failure_causes.
create or replace view first_signs as
select
    simulation_key,
    cause
from ordered_signs
where precedence = 1;
