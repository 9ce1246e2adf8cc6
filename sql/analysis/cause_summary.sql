-- One row per group, domain and cause of failure.
--
-- failures: Failures with the cause.
-- share: Their share of the group's failures in the domain.
-- commonest_detail: The commonest detail, with its count.
-- commonest_details: Up to three details, commonest first, each with its count.
-- example_run: The run_name of an example: the first conversation with the commonest detail.
-- example_run_id: That run's run_id.
-- example_id: That conversation's simulation_id.
create or replace view cause_summary as
with failures as (
    select * from failure_causes
    where not is_earlier_copy
),

per_detail as (
    select
        group_name,
        domain,
        cause,
        detail,
        count(*) as failures,
        list(distinct task_key) as task_keys,
        arg_min(
            { 'run_name': run_name, 'run_id': run_id, 'simulation_id': simulation_id },
            (run_name, simulation_key)
        ) as example,
        (-count(*), detail) as place
    from failures
    group by group_name, domain, cause, detail
),

per_cause as (
    select
        group_name,
        domain,
        cause,
        sum(per_detail.failures)::bigint as failures,
        list_unique(flatten(list(task_keys))) as tasks,
        arg_min(detail || ': ' || per_detail.failures, place, 3) as details,
        arg_min(example, place) as example
    from per_detail
    group by group_name, domain, cause
)

select
    group_name,
    domain,
    cause,
    failures,
    failures / sum(failures) over (partition by group_name, domain) as share,
    tasks,
    details[1] as commonest_detail,
    nullif(array_to_string(details, '; '), '') as commonest_details,
    example.run_name as example_run,
    example.run_id as example_run_id,
    example.simulation_id as example_id
from per_cause;
