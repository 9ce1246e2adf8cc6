-- Works out which result answers each call, whether the call was rejected, and its turn. This runs
-- on the staged rows at load, and on the stored ones when a rule has changed.

-- A rejection starts with a known prefix, or is a JSON object that opens with a text-valued error.
set variable rejection_pattern = (
    select '^(?:' || string_agg(regexp_escape(prefix), '|') || '|\s*\{\s*"error"\s*:\s*")'
    from (
        select prefix from built_in_rejections
        union all
        select prefix from user_rejections
    )
);

create or replace temp table message_turns as
with marked as (
    select simulation_key, message_index, 1 as opens_turn
    from message_facts
    where role = 'assistant' and is_preloaded is not true
    union all
    select simulation_key, message_index, 0 as opens_turn
    from call_facts
    where is_preloaded is not true
),

speaking as (
    select simulation_key, message_index, max(opens_turn) as opens_turn
    from marked
    group by simulation_key, message_index
)

-- A call before the agent has spoken, as the user may make, belongs to turn 1.
select
    simulation_key,
    message_index,
    greatest(sum(opens_turn) over (partition by simulation_key order by message_index), 1)::integer
        as turn
from speaking;

create or replace temp table call_meanings as
with judged_results as (
    select
        simulation_key,
        message_index,
        requestor,
        call_id,
        is_error or regexp_matches(content, getvariable('rejection_pattern')) as is_rejection
    from message_facts
    where role = 'tool'
),

results as materialized (
    select
        *,
        row_number() over (partition by simulation_key, requestor order by message_index) as place
    from judged_results
),

calls as materialized (
    select
        simulation_key,
        call_index,
        message_index,
        requestor,
        nullif(call_id, '') as call_id,
        starts_with(arguments, '{"(unparsed)":') as is_unreadable,
        row_number() over (partition by simulation_key, requestor order by call_index) as place
    from call_facts
),

-- Ids repeat or are empty in real files, so by default a requestor's k-th call has its k-th result.
by_position as materialized (
    select
        calls.*,
        results.message_index as result_index,
        results.is_rejection,
        results.call_id is distinct from calls.call_id as has_other_id
    from calls
    left join results using (simulation_key, requestor, place)
),

-- Ids can change the pairing only where some pair does not agree on its id.
disagreeing as (
    select simulation_key from by_position
    where has_other_id
),

distinct_calls as (
    select simulation_key
    from by_position
    semi join disagreeing using (simulation_key)
    group by simulation_key
    having count(distinct call_id) = count(*)
),

paired_by_id as (
    select results.simulation_key
    from results
    semi join distinct_calls using (simulation_key)
    left join calls using (simulation_key, call_id)
    group by results.simulation_key
    having count(distinct calls.call_index) = count(*)
),

pairs as (
    select * exclude (has_other_id) from by_position anti join paired_by_id using (simulation_key)
    union all
    select
        calls.*,
        results.message_index as result_index,
        results.is_rejection
    from calls
    semi join paired_by_id using (simulation_key)
    left join results using (simulation_key, call_id)
)

select
    pairs.simulation_key,
    pairs.call_index,
    coalesce(message_turns.turn, 1) as turn,
    pairs.result_index,
    coalesce(pairs.is_rejection, false) as is_rejected,
    pairs.is_unreadable
from pairs
left join message_turns using (simulation_key, message_index);

create or replace temp view turn_counts as
select simulation_key, max(turn) as turns
from message_turns
group by simulation_key;
