-- One row per gold action as its task lists it. Scoring uses gold_actions.
create table if not exists task_actions ( -- noqa: PRS
    run_id varchar not null,
    task_id varchar not null,
    gold_index integer not null,
    action_id varchar,
    requestor varchar not null,
    compare_args varchar[],
    name varchar not null,
    tool varchar not null,
    arguments json not null using compression zstd,
    canonical_arguments json using compression zstd,
    inner_arguments json using compression zstd,
    canonical_inner_arguments json using compression zstd
);
