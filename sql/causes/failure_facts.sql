-- Internal. One row per failure, with every fact that its signs rest on.
--
-- is_state_failed: Whether it failed DB, ENV_ASSERTION or ACTION.
-- is_reordered: Whether the agent's writes differ from gold only in the order of lists.
-- last_at: The last message.
-- agents_last_at: The agent's last message.
-- call_as_text: The marker and message of the first call that the agent wrote as text, if it made
--   no real call.
-- is_left_agreeing: Whether the agent asked to confirm, and the user agreed and hung up at once.
-- missed_actions: The actions whose official check failed, if those count.
-- unsaid_facts: The facts that were not said, each in quotes.
-- untrue_assertions: The language assertions that were not met.
create or replace view failure_facts as
with failures as (
    select
        status.simulation_key,
        status.unscored_reason,
        status.termination_reason,
        failed_kinds.failed_kinds,
        list_has_any(failed_kinds.failed_kinds, ['DB', 'ENV_ASSERTION', 'ACTION'])
            as is_state_failed,
        write_signs.* exclude (simulation_key),
        call_signs.* exclude (simulation_key)
    from simulation_status as status
    inner join failed_kinds using (simulation_key)
    left join write_signs using (simulation_key)
    left join call_signs using (simulation_key)
),

ends as (
    select
        simulation_key,
        max(message_index) as last_at,
        max(message_index) filter (where role = 'assistant' and is_preloaded is not true)
            as agents_last_at
    from messages
    semi join failures using (simulation_key)
    group by simulation_key
),

-- Text is the costliest column, so only the messages that can matter are searched.
searched as (
    select
        failures.simulation_key,
        ends.last_at,
        not failures.has_agent_call as has_no_call,
        case when has_no_call then 1 else ends.last_at - 1 end as first_at,
        unnest(generate_series(first_at, ends.last_at)) as message_index
    from failures
    inner join ends using (simulation_key)
    where has_no_call or (failures.omitted_tools is not null and ends.agents_last_at = last_at - 1)
),

texts as (
    select
        searched.*,
        messages.role,
        lower(messages.content) as content
    from messages
    inner join searched using (simulation_key, message_index)
    where messages.is_preloaded is not true
),

marked as (
    select
        texts.*,
        cause_markers.purpose,
        cause_markers.marker
    from texts
    inner join cause_markers
        on texts.role = cause_markers.role
    where
        contains(texts.content, lower(marker))
        and (purpose != 'user_agrees' or holds_word(texts.content, lower(marker)))
),

words as (
    select
        simulation_key,
        min({ 'message_index': message_index::integer, 'marker': marker })
        filter (where purpose = 'call_as_text' and has_no_call) as call_as_text,
        bool_or(purpose = 'hang_up' and message_index = last_at)
        and bool_or(purpose = 'user_agrees' and message_index = last_at)
        and bool_or(purpose = 'agent_asks' and message_index = last_at - 1) as is_left_agreeing
    from marked
    group by simulation_key
),

unmet as (
    select
        simulation_key,
        listed(list(subject) filter (where kind = 'ACTION')) as missed_actions,
        string_agg('"' || subject || '"', ', ' order by check_index)
        filter (where kind = 'COMMUNICATE') as unsaid_facts,
        string_agg(rtrim(subject, '.'), '; ' order by check_index)
        filter (where kind = 'NL_ASSERTION') as untrue_assertions
    from failed_checks
    where subject is not null
    group by simulation_key
)

select
    failures.*,
    reordered_writes.simulation_key is not null as is_reordered,
    ends.* exclude (simulation_key),
    words.* exclude (simulation_key),
    unmet.* exclude (simulation_key)
from failures
left join reordered_writes on failures.simulation_key = reordered_writes.simulation_key
left join ends on failures.simulation_key = ends.simulation_key
left join words on failures.simulation_key = words.simulation_key
left join unmet on failures.simulation_key = unmet.simulation_key;
