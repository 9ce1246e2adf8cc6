-- One row per write call of a scored simulation, with its verdict.
--
-- verdict: aligned, misaligned, or left_out for a rejected call under the effective rule.
-- kind: Why the call takes no gold. repeat: it matches a gold write that was already taken.
--   wrong_arguments: a gold write of its tool was still free. outside_gold: none was.
-- gold_index: The gold write that the call takes, or attempted, or else the nearest of its tool.
-- wrong_arguments: The arguments that differ from that gold write, separated by commas.
-- same_as_call: The call_index of the first identical write, if this one is a copy of it.
-- mistake: For wrong arguments: never_saw_it if a gold text value is in no earlier user message or
--   tool result, miscalculated if no differing value is text, else picked_wrong. Null if the
--   differences are only of order, or harmless.
create or replace view write_verdicts as
with writes as (
    select
        tool_calls.simulation_key,
        tool_calls.call_index,
        tool_calls.message_index,
        tool_calls.requestor,
        tool_calls.tool,
        coalesce(tool_calls.inner_arguments, tool_calls.arguments) as arguments,
        tool_calls.is_rejected,
        judged_calls.is_counted,
        judged_calls.is_aligned,
        judged_calls.gold_index,
        min(tool_calls.call_index) over (
            partition by tool_calls.simulation_key, tool_calls.tool, comparable_text(tool_calls)
        ) as first_copy
    from judged_calls
    inner join tool_calls using (simulation_key, call_index)
    where judged_calls.is_write
),

per_call as (
    select
        simulation_key,
        call_index,
        listed(list(argument)) as wrong_arguments,
        mistake_of(side, case when is_wrong_value then origin end) as mistake
    from traced_leaves
    group by simulation_key, call_index
)

select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    writes.call_index,
    writes.message_index,
    call_steps.step,
    writes.requestor,
    writes.tool,
    writes.arguments,
    writes.is_rejected,
    case
        when writes.is_aligned then 'aligned'
        when writes.is_counted then 'misaligned'
        else 'left_out'
    end as verdict,
    case
        when nearest_gold.gold_index is not null then nearest_gold.kind
        when not writes.is_aligned then 'outside_gold'
    end as kind,
    coalesce(writes.gold_index, nearest_gold.gold_index) as gold_index,
    per_call.wrong_arguments,
    nullif(writes.first_copy, writes.call_index) as same_as_call,
    write_harms.harm,
    per_call.mistake
from writes
inner join scored_simulations as sims using (simulation_key)
left join call_steps using (simulation_key, call_index)
left join nearest_gold using (simulation_key, call_index)
left join write_harms using (simulation_key, call_index)
left join per_call using (simulation_key, call_index);
