-- Internal. One row per failure that has messages, with the facts about their text that the causes
-- need.
--
-- last_at: The last message.
-- agents_last_at: The agent's last message.
-- call_as_text: The marker and message of the first call that the agent wrote as text, if it made
--   no real call.
-- is_left_agreeing: Whether the agent asked to confirm, and the user agreed and hung up at once.
create or replace view telling_words as
with failures as (
    select simulation_key from simulation_status
    where not is_success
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

with_agent_call as (
    select distinct simulation_key from tool_calls
    where requestor = 'assistant' and is_preloaded is not true
),

-- Text is the costliest column, so only the messages that can matter are searched.
searched as (
    select
        ends.simulation_key,
        ends.last_at,
        with_agent_call.simulation_key is null as has_no_call,
        case when has_no_call then 1 else ends.last_at - 1 end as first_at,
        unnest(generate_series(first_at, ends.last_at))::integer as message_index
    from ends
    left join with_agent_call on ends.simulation_key = with_agent_call.simulation_key
    where has_no_call or ends.agents_last_at = ends.last_at - 1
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
        min({ 'message_index': message_index, 'marker': marker })
        filter (where purpose = 'call_as_text' and has_no_call) as call_as_text,
        bool_or(purpose = 'hang_up' and message_index = last_at)
        and bool_or(purpose = 'user_agrees' and message_index = last_at)
        and bool_or(purpose = 'agent_asks' and message_index = last_at - 1) as is_left_agreeing
    from marked
    group by simulation_key
)

select * from ends
left join words using (simulation_key);
