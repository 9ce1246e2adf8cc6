-- Internal. One row per scope and write call or gold write of its actor that is left unmatched.
--
-- is_misaligned: Whether it is a write call that the rule counts and that takes no gold write. The
--   effective rule does not count rejected calls.
create or replace view scoped_mismatches as
with matched as (
    select
        rule,
        actor,
        simulation_key,
        unnest([false, true]) as is_gold,
        unnest([call_index, gold_index]) as action_index
    from scoped_matches
),

in_scope as (
    select
        scopes.rule,
        scopes.actor,
        actions.simulation_key,
        actions.name,
        actions.tool,
        actions.form_key,
        actions.is_gold,
        actions.action_index,
        actions.message_index,
        actions.is_agents,
        actions.is_rejected
    from write_actions as actions
    cross join scopes
    where scopes.actor = 'both' or actions.is_agents
)

select
    *,
    not is_gold and (rule = 'exact' or not is_rejected) as is_misaligned
from in_scope
anti join matched using (rule, actor, simulation_key, is_gold, action_index);
