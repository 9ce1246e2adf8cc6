-- Internal. One row per write call and per gold write, by anyone. Preloaded calls are left out.
--
-- is_gold: Whether it is a gold write rather than a call.
-- action_index: The gold_index of a gold write, or the call_index of a call.
-- is_agents: Whether it is the agent's. In solo mode all gold is.
-- is_dispatched: Whether a dispatcher wraps it.
-- compared_keys: The only arguments that a gold write compares. Null if it names none.
-- strictness: How many arguments a gold write compares. Highest if it names none.
-- benchmark: tau1 or tau2, whose equivalences differ.
-- comparable: The tool's arguments, with equal values spelled alike.
-- form_key: Identifies its row of argument_forms.
-- written_key: Identifies its rows of argument_values.
create or replace view write_actions as
with actions as (
    select
        simulation_key,
        run_id,
        tool,
        false as is_gold,
        call_index as action_index,
        message_index,
        requestor,
        is_rejected,
        name,
        inner_arguments is not null as is_dispatched,
        null::varchar[] as compared_keys,
        null as strictness,
        coalesce(inner_arguments, arguments) as arguments,
        comparable_text(tool_calls) as comparable
    from tool_calls
    where is_preloaded is not true
    union all
    select
        simulation_key,
        run_id,
        tool,
        true as is_gold,
        gold_index as action_index,
        null as message_index,
        requestor,
        false as is_rejected,
        name,
        inner_arguments is not null as is_dispatched,
        -- A dispatcher's inner arguments are one value of the outer call, so either all of them are
        -- compared or none is.
        case
            when not is_dispatched then compare_args
            when not list_contains(compare_args, 'arguments') then []
        end as compared_keys,
        coalesce(len(compare_args), 1e9::integer) as strictness,
        coalesce(inner_arguments, arguments) as arguments,
        comparable_text(gold_actions) as comparable
    from gold_actions
),

write_tools as (
    select
        tool_types.run_id,
        tool_types.tool,
        runs.is_solo,
        case when runs.source_format = 'tau1' then 'tau1' else 'tau2' end as benchmark
    from tool_types
    inner join runs using (run_id)
    where tool_types.tool_type = 'write'
)

select
    actions.* exclude (run_id),
    actions.requestor = 'assistant' or (actions.is_gold and write_tools.is_solo) as is_agents,
    write_tools.benchmark,
    text_digest(actions.tool || write_tools.benchmark || actions.comparable) as form_key,
    -- Most writes are written as their form is, and need no second digest.
    case
        when actions.name = actions.tool and actions.arguments = actions.comparable then form_key
        else text_digest(form_key || actions.name || actions.arguments)
    end as written_key
from actions
inner join write_tools using (run_id, tool);
