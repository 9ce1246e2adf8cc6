-- Internal. One row per failure, with its cause alone, which is much quicker than with its detail.
create or replace view first_signs as
select
    simulation_key,
    cause
from ordered_signs
where precedence = 1;
