-- One row per failed simulation and benchmark check that it did not meet, among the checks that
-- count toward the reward. If the file says that a kind of check failed but not which one, that
-- kind has one row with a null subject.
--
-- kind: DB, ACTION, ENV_ASSERTION, COMMUNICATE or NL_ASSERTION. DB if the file names no other.
-- subject: The fact to be said, the assertion, or the name of the action.
-- check_index: Place of the check among the simulation's outcome checks or gold actions.
create or replace view failed_checks as
with unmet as (
    select
        simulation_key,
        kind,
        check_index,
        subject,
        justification
    from outcome_checks
    where not is_met
    union all
    select
        simulation_key,
        'ACTION' as kind,
        gold_index as check_index,
        gold_actions.tool as subject,
        null as justification
    from action_checks
    inner join gold_actions using (simulation_key, gold_index)
    where not action_checks.official_match
),

kinds as (
    select
        * exclude (failed_kinds),
        unnest(failed_kinds) as kind
    from failed_kinds
)

select
    kinds.*,
    unmet.* exclude (simulation_key, kind)
from kinds
left join unmet using (simulation_key, kind);
