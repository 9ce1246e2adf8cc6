-- Internal. One row per row of differing_leaves, with where its value came from.
--
-- value: The value as text.
-- is_wrong_value: Whether the write is of kind wrong_arguments, and the value is left over and not
--   harmless.
-- origin: For text, user or tool by the first earlier message that holds it, or else not_found.
--   Any other value is computed.
-- origin_index: The message that the value came from.
-- kind: wrong_arguments if a gold write of the tool was still free, else outside_gold.
-- path: The value's place without list positions, such as passengers[].dob.
create or replace view traced_leaves as
with leaves as (
    select
        *,
        starts_with(json_value, '"') as is_text,
        case when is_text then json_value ->> '$' else json_value end as value,
        case when is_text then lower(regexp_replace(value, '^#', '')) end as word
    from differing_leaves
),

wanted as (
    select
        simulation_key,
        list(distinct word) as words
    from leaves
    where is_text
    group by simulation_key
),

searched as (
    select
        messages.simulation_key,
        messages.message_index,
        messages.role,
        lower(messages.content) as content,
        wanted.words
    from messages
    inner join wanted using (simulation_key)
    where messages.role in ('user', 'tool')
),

sightings as (
    select
        * exclude (content, words),
        unnest(list_filter(words, lambda w: holds_word(content, w))) as word
    from searched
),

first_seen as (
    select
        simulation_key,
        word,
        min(message_index) as seen_at,
        arg_min(role, message_index) as role
    from sightings
    group by simulation_key, word
)

select
    leaves.* exclude (word, is_text, message_index),
    leaves.kind = 'wrong_arguments' and leaves.is_left_over and not leaves.is_harmless
        as is_wrong_value,
    case when first_seen.seen_at < leaves.message_index then first_seen.seen_at end as origin_index,
    case
        when not leaves.is_text then 'computed'
        when origin_index is null then 'not_found'
        else first_seen.role
    end as origin
from leaves
left join first_seen using (simulation_key, word);
