-- Internal. One row per failure and sign that applies to it. The condition for each sign is defined
-- here.
--
-- precedence: Place of the sign among those of its failure, from 1. The first is the cause.
-- detail: What the cause concerns: the tool and arguments, the limit, the fact or the assertion.
-- message_index: The turning point: the message at which it went wrong. Null if there is none.
create or replace view ordered_signs as
with scored as (
    select
        simulation_key,
        unscored_reason,
        [
            cause_sign(
                'call_never_ran', call_as_text is not null,
                call_as_text.marker, call_as_text.message_index
            ),
            cause_sign(
                'cut_short', termination_reason not in ('user_stop', 'agent_stop'),
                termination_reason, last_at
            ),
            cause_sign(
                'order_only', is_state_failed and is_reordered, confused_tools, misaligned_at
            ),
            cause_sign(
                'wrong_arguments', is_state_failed and confused_tools is not null,
                confused_tools, misaligned_at
            ),
            cause_sign(
                'unwanted_write', list_contains(failed_kinds, 'DB') and misaligned_at is not null,
                coalesce(unwanted_tools, confused_tools), misaligned_at
            ),
            cause_sign(
                'attempts_rejected',
                is_state_failed and is_all_attempted and rejected_at is not null,
                omitted_tools, rejected_at
            ),
            cause_sign(
                'handed_off',
                is_state_failed and anyones_omitted_tools is not null and handed_off_at is not null,
                anyones_omitted_tools, handed_off_at
            ),
            cause_sign(
                'user_left', is_state_failed and omitted_tools is not null and is_left_agreeing,
                omitted_tools, agents_last_at
            ),
            cause_sign(
                'write_skipped', is_state_failed and omitted_tools is not null,
                omitted_tools, agents_last_at
            ),
            cause_sign(
                'user_step_missed', is_state_failed and user_omitted_tools is not null,
                user_omitted_tools, agents_last_at
            ),
            cause_sign(
                'action_missed',
                list_contains(failed_kinds, 'ACTION')
                or (is_state_failed and unmade_reads is not null),
                coalesce(missed_actions, unmade_reads), agents_last_at
            ),
            cause_sign(
                'not_communicated', list_contains(failed_kinds, 'COMMUNICATE'),
                unsaid_facts, agents_last_at
            ),
            cause_sign(
                'assertion_failed', list_contains(failed_kinds, 'NL_ASSERTION'),
                untrue_assertions, agents_last_at
            )
        ] as candidates
    from failure_facts
),

applying as (
    select
        simulation_key,
        list_filter(candidates, lambda candidate: candidate is not null) as found,
        case
            when unscored_reason = 'infrastructure_error'
                then [cause_sign(unscored_reason, true, null, null)]
            when unscored_reason is not null
                then [cause_sign('unscored', true, unscored_reason, null)]
            when len(found) = 0 then [cause_sign('unexplained', true, null, null)]
            else found
        end as signs
    from scored
)

select
    simulation_key,
    generate_subscripts(signs, 1) as precedence,
    unnest(signs, recursive := true) -- noqa: AL03
from applying;
