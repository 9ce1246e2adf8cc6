-- One row per run and file in which it was found, copies included.
--
-- path: Absolute path of the results file.
-- stamp: Hash of its size and change times. A file with the same stamp is not read again.
-- folder: The file's folder, if the files in it make one run together.
-- encoding: The encoding that the user named for the file. Null means UTF-8.
create table if not exists run_sources (
    run_id varchar not null,
    path varchar not null,
    stamp varchar not null,
    folder varchar,
    encoding varchar
);
