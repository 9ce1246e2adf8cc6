-- Internal. One row per scope and write call or gold write of its actor.
--
-- partner_index: The gold write that a call takes, or the call that takes a gold write.
-- is_omitted: Whether it is a gold write that no call takes.
-- is_failed_call: Whether it is a call that takes none: misaligned, or left out as rejected.
-- is_misaligned: Whether it is a call that the rule counts and that takes none.
create or replace view scoped_writes as
with partners as (
    select
        rule,
        actor,
        simulation_key,
        unnest([false, true]) as is_gold,
        unnest([call_index, gold_index]) as action_index,
        unnest([gold_index, call_index]) as partner_index
    from scoped_matches
),

in_scope as (
    select
        scopes.rule,
        scopes.actor,
        actions.simulation_key,
        actions.tool,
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
    in_scope.*,
    partners.partner_index,
    in_scope.is_gold and partners.partner_index is null as is_omitted,
    not in_scope.is_gold and partners.partner_index is null as is_failed_call,
    is_failed_call and (in_scope.rule = 'exact' or not in_scope.is_rejected) as is_misaligned
from in_scope
left join partners using (rule, actor, simulation_key, is_gold, action_index);
