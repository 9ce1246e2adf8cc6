-- One row per path at which a run was found, copies included.
--
-- path: Absolute path of the results file.
-- stamp: Hash of its size and change times. A file with the same stamp is not read again.
create table if not exists run_sources (
    run_id varchar not null,
    path varchar not null,
    stamp varchar not null
);
