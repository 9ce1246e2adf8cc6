-- One row per group, domain, tool and argument that writes of kind wrong_arguments get wrong.
--
-- wrong_writes: Misaligned writes in which the argument differs from gold.
-- tasks: Number of tasks.
-- usual_difference: The most common way in which the argument differs.
-- picked_wrong: Wrong writes in which the agent had seen the right value and sent another.
-- never_saw_it: Wrong writes whose right value is in no earlier user message or tool result.
-- miscalculated: Wrong writes in which no differing value is text.
-- order_or_harmless: The rest: only the order differs, or something that the database ignores.
create or replace view argument_hotspots as
with mistakes as (
    select
        simulation_key,
        call_index,
        argument,
        mistake_of(side, origin) as mistake
    from value_origins
    group by simulation_key, call_index, argument
)

select
    sims.group_name,
    sims.domain,
    argument_diffs.tool,
    argument_diffs.argument,
    count(*) as wrong_writes,
    count(distinct sims.simulation_key) as simulations,
    count(distinct sims.task_key) as tasks,
    mode(argument_diffs.difference order by argument_diffs.difference) as usual_difference,
    count(*) filter (where mistakes.mistake = 'picked_wrong') as picked_wrong,
    count(*) filter (where mistakes.mistake = 'never_saw_it') as never_saw_it,
    count(*) filter (where mistakes.mistake = 'miscalculated') as miscalculated,
    count(*) filter (where mistakes.mistake is null) as order_or_harmless
from argument_diffs
inner join simulation_status as sims using (simulation_key)
left join mistakes using (simulation_key, call_index, argument)
where
    argument_diffs.is_counted and argument_diffs.kind = 'wrong_arguments'
    and not sims.is_earlier_copy
group by sims.group_name, sims.domain, argument_diffs.tool, argument_diffs.argument;
