-- One row per single value in which a misaligned or rejected write differs from the gold write
-- paired with it.
--
-- path: The value's place, such as passengers[1].dob. Lists count from 0.
-- call_origin: Where the call's value came from: user, tool, not_found or computed.
-- call_origin_index: The message that the call's value came from.
-- gold_origin: Where the agent could have found the gold value.
-- gold_origin_index: The first earlier message that holds the gold value.
create or replace view leaf_diffs as
-- Values that merely moved are shown only where nothing else is wrong with the argument.
with shown as (
    select * from traced_leaves
    window same_argument as (partition by simulation_key, call_index, argument)
    qualify is_left_over or not bool_or(is_left_over) over same_argument
),

numbered as (
    select
        *,
        row_number() over (partition by simulation_key, call_index, path, side order by leaf_order)
            as nth
    from shown
),

paired as (
    select
        simulation_key,
        call_index,
        gold_index,
        tool,
        argument,
        bool_or(is_left_over) as is_left_over,
        bool_and(is_harmless) as is_harmless,
        arg_max(leaf, side = 'sent') as leaf,
        max(json_value) filter (where side = 'sent') as call_value,
        max(json_value) filter (where side = 'due') as gold_value,
        max(origin) filter (where side = 'sent') as call_origin,
        max(origin_index) filter (where side = 'sent') as call_origin_index,
        max(origin) filter (where side = 'due') as gold_origin,
        max(origin_index) filter (where side = 'due') as gold_origin_index
    from numbered
    group by simulation_key, call_index, gold_index, tool, argument, path, nth
)

select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    paired.call_index,
    paired.gold_index,
    paired.tool,
    paired.argument,
    paired.leaf as path,
    case
        when paired.call_value is null then 'missing'
        when paired.gold_value is null then 'extra'
        when not paired.is_left_over then 'order'
        when is_other_type(paired.call_value, paired.gold_value) then 'type'
        else 'value'
    end as difference,
    paired.* exclude (simulation_key, call_index, gold_index, tool, argument, leaf, is_left_over)
from paired
inner join scored_simulations as sims using (simulation_key);
