-- One row per official check other than of an action or the database, with its verdict.
--
-- check_index: Place of the check among those of its simulation, from 1.
-- kind: COMMUNICATE, ENV_ASSERTION or NL_ASSERTION.
-- subject: The fact to be said, the assertion's function and arguments, or the assertion's text.
-- is_met: The benchmark's verdict.
-- justification: The reason that the benchmark gives for its verdict.
create table if not exists outcome_checks ( -- noqa: PRS
    simulation_key bigint not null,
    run_id varchar not null,
    simulation_id varchar not null,
    check_index integer not null,
    kind varchar not null,
    subject varchar,
    is_met boolean,
    justification varchar using compression zstd
);
