-- One row per tool that a run's calls or gold use.
create table if not exists run_tools (
    run_id varchar not null,
    tool varchar not null,
    check_type varchar
);
