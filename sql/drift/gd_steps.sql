-- One row per step of a scored simulation, with its goal drift.
--
-- message_index: The message of the step's call, or under the turns basis the assistant's message.
create or replace view gd_steps as
with places as (
    select
        simulation_key,
        step,
        message_index
    from call_steps
    where gd_basis() != 'turns'
    union all
    select
        simulation_key,
        row_number() over (partition by simulation_key order by message_index) as step,
        message_index
    from messages
    where gd_basis() = 'turns' and role = 'assistant' and is_preloaded is not true
)

select
    sims.simulation_key,
    sims.run_id,
    sims.simulation_id,
    step_drift.* exclude (simulation_key),
    places.message_index
from step_drift
inner join scored_simulations as sims using (simulation_key)
left join places using (simulation_key, step);
