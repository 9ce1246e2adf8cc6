-- Internal. One row per row of scoped_blame under the chosen rule and actor, with the values of the
-- argument in the call and in the gold.
--
-- difference: missing, extra, type, order or value.
-- call_value: The call's value as JSON. Null if it has none.
-- gold_value: The gold value as JSON. Null if it has none.
-- kind: wrong_arguments if a gold write of the tool was still free, else outside_gold.
create or replace view chosen_diffs as
with written as (
    select * from argument_values
),

located as (
    select
        blame.* exclude (rule, actor),
        calls.message_index,
        calls.benchmark,
        calls.written_key as call_key,
        gold.written_key as gold_key
    from scoped_blame as blame
    inner join write_actions as calls
        on blame.simulation_key = calls.simulation_key and blame.call_index = calls.action_index
    inner join write_actions as gold
        on blame.simulation_key = gold.simulation_key and blame.gold_index = gold.action_index
    where is_chosen_scope(blame.rule, blame.actor) and gold.is_gold and not calls.is_gold
)

select
    located.* exclude (call_key, gold_key),
    case
        when made.value is null then 'missing'
        when due.value is null then 'extra'
        when is_other_type(made.value, due.value) then 'type'
        when gd_rule() = 'exact' and made.exact_elements = due.exact_elements then 'order'
        when gd_rule() = 'effective' and made.effective_elements = due.effective_elements
            then 'order'
        else 'value'
    end as difference,
    made.value as call_value,
    due.value as gold_value
from located
left join written as made
    on located.call_key = made.written_key and located.argument = made.argument
left join written as due
    on located.gold_key = due.written_key and located.argument = due.argument;
