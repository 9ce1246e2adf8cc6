-- A simulation with no checks takes the gold of its task.
insert into gold_actions by name
select
    placed.simulation_key,
    placed.simulation_id,
    task_actions.* exclude (task_id)
from task_actions
inner join placed using (run_id, task_id)
where placed.takes_task_gold
order by placed.simulation_key, task_actions.gold_index;

-- A check states the type of the name that was called. A check on a dispatcher therefore gives no
-- type to the tool inside it.
insert into run_tools by name
with used as (
    select
        run_id,
        tool
    from tool_calls
    where simulation_key >= getvariable('first_loaded_key')
    union
    select
        run_id,
        tool
    from gold_actions
    where simulation_key >= getvariable('first_loaded_key')
),

stated as (
    select
        run_id,
        name as tool,
        arg_min(check_type, (simulation_key, gold_index)) as check_type
    from action_checks
    where simulation_key >= getvariable('first_loaded_key')
    group by run_id, name
)

select
    used.run_id,
    used.tool,
    stated.check_type
from used
left join stated using (run_id, tool)
order by used.run_id, used.tool;

-- tau-bench v1 files name no domain, but it has only two, and their tools tell them apart.
with telling_tools as (
    select
        run_tools.run_id,
        min(tool_catalogue.domains) as domain
    from run_tools
    inner join tool_catalogue using (tool)
    where tool_catalogue.domains in ('airline', 'retail')
    group by run_tools.run_id
    having count(distinct tool_catalogue.domains) = 1
)

update runs set domain = telling_tools.domain
from telling_tools
where runs.run_id = telling_tools.run_id and runs.source_format = 'tau1' and runs.domain is null;
