-- Internal. One row per failure, with the kinds of check that it failed.
--
-- failed_kinds: The entries of reward_breakdown below 1, or DB where none is.
create or replace view failed_kinds as
-- tau-bench v1 has no breakdown. Its only other check is of the facts to be said.
with unsaid_in_v1 as (
    select distinct outcome_checks.simulation_key
    from outcome_checks
    inner join runs using (run_id)
    where runs.source_format = 'tau1' and not outcome_checks.is_met
),

failures as (
    select
        simulations.simulation_key,
        simulations.run_id,
        simulations.simulation_id,
        list_transform(
            list_filter(
                map_entries(try_cast(reward_breakdown as map (varchar, double))), -- noqa: PRS
                lambda entry: entry['value'] < 1
            ),
            lambda entry: entry['key']
        ) as below_one
    from included_simulations
    inner join simulations using (simulation_key)
    where not included_simulations.is_success
)

select
    failures.* exclude (below_one),
    case
        when len(failures.below_one) > 0 then failures.below_one
        when unsaid_in_v1.simulation_key is not null then ['COMMUNICATE']
        else ['DB']
    end as failed_kinds
from failures
left join unsaid_in_v1 using (simulation_key);
