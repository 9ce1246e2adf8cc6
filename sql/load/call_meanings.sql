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
select
    simulation_key,
    message_index,
    row_number() over (partition by simulation_key order by message_index)::integer as turn
from message_facts
where role = 'assistant' and is_preloaded is not true;

-- Staged rows have no statistics. Taking them for few, DuckDB would try each call with each turn.
set asof_loop_join_threshold = 0;

create or replace temp table call_meanings as
-- These rows are sorted to be numbered, which is much quicker when they hold no text.
with judged_results as (
    select
        simulation_key,
        message_index,
        requestor = 'user' as is_users,
        case when call_id != '' then text_digest(call_id) end as id_key,
        is_error or regexp_matches(content, getvariable('rejection_pattern')) as is_rejection
    from message_facts
    where role = 'tool'
),

made_calls as (
    select
        simulation_key,
        call_index,
        message_index,
        requestor = 'user' as is_users,
        case when call_id != '' then text_digest(call_id) end as id_key,
        starts_with(arguments, '{"(unparsed)":') as is_unreadable
    from call_facts
),

results as materialized (
    select
        *,
        row_number() over (partition by simulation_key, is_users order by message_index) as place
    from judged_results
),

calls as (
    select
        *,
        row_number() over (partition by simulation_key, is_users order by call_index) as place
    from made_calls
),

-- Ids repeat or are empty in real files, so by default a requestor's k-th call has its k-th result.
by_position as materialized (
    select
        calls.*,
        results.message_index as result_index,
        results.is_rejection,
        results.id_key is distinct from calls.id_key as has_other_id
    from calls
    left join results using (simulation_key, is_users, place)
),

-- Ids can change the pairing only where some pair does not agree on its id.
disagreeing as (
    select simulation_key from by_position
    where has_other_id
),

doubted_calls as materialized (
    select * exclude (result_index, is_rejection, has_other_id)
    from by_position
    semi join disagreeing using (simulation_key)
),

distinct_calls as (
    select simulation_key
    from doubted_calls
    group by simulation_key
    having count(distinct id_key) = count(*)
),

doubted_results as materialized (
    select * from results
    semi join distinct_calls using (simulation_key)
),

paired_by_id as (
    select doubted_results.simulation_key
    from doubted_results
    left join doubted_calls using (simulation_key, id_key)
    group by doubted_results.simulation_key
    having count(distinct doubted_calls.call_index) = count(*)
),

pairs as (
    select * exclude (has_other_id) from by_position anti join paired_by_id using (simulation_key)
    union all
    select
        doubted_calls.*,
        doubted_results.message_index as result_index,
        doubted_results.is_rejection
    from doubted_calls
    semi join paired_by_id using (simulation_key)
    left join doubted_results using (simulation_key, id_key)
)

-- A call before the agent has spoken, as the user may make, belongs to turn 1.
select
    pairs.simulation_key,
    pairs.call_index,
    coalesce(message_turns.turn, 1) as turn,
    pairs.result_index,
    coalesce(pairs.is_rejection, false) as is_rejected,
    pairs.is_unreadable
from pairs
asof left join message_turns using (simulation_key, message_index);

reset asof_loop_join_threshold;

create or replace temp view turn_counts as
with turns as (
    select simulation_key, turn from message_turns
    union all
    select simulation_key, 1 as turn from call_facts
    where is_preloaded is not true
)

select simulation_key, max(turn) as turns
from turns
group by simulation_key;
