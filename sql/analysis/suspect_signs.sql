-- Internal. One row per simulation and sign that its task may be at fault.
--
-- suspicion: The sign.
-- is_chosen: Whether the sign shows under the gd_rule and gd_actor settings.
-- is_lenient: Whether it shows under the effective rule with both actors.
create or replace view suspect_signs as
with omissions as (
    select * from scoped_mismatches
    where is_gold
),

needless as (
    select simulation_key from database_agreement
    where has_needless_gold
),

scoped as (
    -- A slip that the agent went on to mend says nothing against the gold.
    select
        diffs.rule,
        diffs.actor,
        diffs.simulation_key,
        'same_wrong_argument' as suspicion,
        diffs.tool,
        diffs.argument
    from scoped_diffs as diffs
    semi join (select * rename (action_index as gold_index) from omissions) -- noqa: PRS
        using (rule, actor, simulation_key, gold_index)
    where diffs.is_misaligned and diffs.is_compared
    union all by name
    -- A success with a write that is not due is the reward's fault, not the task's.
    select
        omissions.rule,
        omissions.actor,
        omissions.simulation_key,
        'success_with_mismatch' as suspicion
    from omissions
    semi join (select * from scored_simulations where is_success) using (simulation_key)
    anti join (select * from unwanted_successes where is_unseen) using (simulation_key)
    anti join needless using (simulation_key)
),

always as (
    select
        simulation_key,
        'fails_every_trial' as suspicion
    from included_simulations
    where not is_success
    union all
    select
        simulation_key,
        'needless_gold' as suspicion
    from needless
    union all
    select
        simulation_key,
        'failure_without_mismatch' as suspicion
    from first_signs
    where cause = 'unexplained'
)

select
    simulation_key,
    suspicion,
    tool,
    argument,
    bool_or(is_chosen_scope(rule, actor)) as is_chosen,
    bool_or(rule = 'effective' and actor = 'both') as is_lenient
from scoped
group by simulation_key, suspicion, tool, argument
union all by name
select
    *,
    true as is_chosen,
    true as is_lenient
from always;
