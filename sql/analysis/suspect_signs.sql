-- Internal. One row per simulation and sign that its task may be at fault.
--
-- suspicion: The sign.
-- is_chosen: Whether the sign shows under the gd_rule and gd_actor settings.
-- is_lenient: Whether it shows under the effective rule with both actors.
create or replace view suspect_signs as
with omissions as (
    select
        rule,
        actor,
        simulation_key,
        action_index as gold_index
    from scoped_mismatches
    where is_gold
),

needless as (
    select simulation_key from database_agreement
    where has_needless_gold
),

-- A success that did harm shows a fault of the reward, not of the task.
harmful as (
    select simulation_key from unwanted_successes
    where is_unseen
),

scoped as (
    -- Only if the gold write stays omitted: a mistake that the agent later corrected is no evidence
    -- that the gold is wrong.
    select
        diffs.rule,
        diffs.actor,
        diffs.simulation_key,
        'same_wrong_argument' as suspicion,
        diffs.tool,
        diffs.argument
    from scoped_blame as diffs
    semi join omissions using (rule, actor, simulation_key, gold_index)
    where diffs.is_misaligned and diffs.is_compared
    union all
    select
        omissions.rule,
        omissions.actor,
        omissions.simulation_key,
        'success_with_mismatch' as suspicion,
        null as tool,
        null as argument
    from omissions
    inner join included_simulations as sims using (simulation_key)
    anti join harmful using (simulation_key)
    anti join needless using (simulation_key)
    where sims.is_success
),

unscoped as (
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
union all
select
    simulation_key,
    suspicion,
    null as tool,
    null as argument,
    true as is_chosen,
    true as is_lenient
from unscoped;
