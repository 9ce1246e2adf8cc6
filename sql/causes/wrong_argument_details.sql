-- Internal. One row per simulation in which the agent's wrong calls attempted omitted gold writes.
--
-- tools_and_arguments: Each such tool, with the arguments that were wrong.
create or replace view wrong_argument_details as
with per_tool as (
    select
        simulation_key,
        tool || ' (' || listed(list(argument)) || ')' as described
    from scoped_blame
    where rule = 'effective' and actor = 'agent' and is_misaligned and is_attempt
    group by simulation_key, tool
)

select
    simulation_key,
    listed(list(described)) as tools_and_arguments
from per_tool
group by simulation_key;
