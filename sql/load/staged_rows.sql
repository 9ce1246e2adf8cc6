-- The rows of one staged table that are to be loaded, with their keys.
select
    placed.simulation_key,
    placed.run_id,
    placed.simulation_id,
    staged.* exclude (staged_key)
from staged
inner join placed using (staged_key)
