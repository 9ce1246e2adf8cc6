-- One row per group, domain, tool and argument that writes of kind wrong_arguments get wrong.
--
-- wrong_writes: Misaligned writes in which the argument differs from gold.
-- tasks: Number of tasks.
-- usual_difference: The most common way in which it differs.
create or replace view argument_hotspots as
select
    sims.group_name,
    sims.domain,
    argument_diffs.tool,
    argument_diffs.argument,
    count(*) as wrong_writes,
    count(distinct sims.simulation_key) as simulations,
    count(distinct sims.task_key) as tasks,
    mode(argument_diffs.difference order by argument_diffs.difference) as usual_difference
from argument_diffs
inner join included_simulations as sims using (simulation_key)
where argument_diffs.is_counted and argument_diffs.kind = 'wrong_arguments'
group by sims.group_name, sims.domain, argument_diffs.tool, argument_diffs.argument;
