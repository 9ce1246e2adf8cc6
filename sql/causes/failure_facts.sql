-- Internal. One row per failure, with every fact that its signs rest on.
--
-- is_state_failed: Whether it failed DB, ENV_ASSERTION or ACTION.
-- is_reordered: Whether the agent's writes differ from gold only in the order of lists.
-- missed_actions: The actions whose official check failed, if ACTION is among the failed kinds.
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
    telling_words.* exclude (simulation_key),
    unmet.* exclude (simulation_key)
from failures
left join reordered_writes on failures.simulation_key = reordered_writes.simulation_key
left join telling_words on failures.simulation_key = telling_words.simulation_key
left join unmet on failures.simulation_key = unmet.simulation_key;
