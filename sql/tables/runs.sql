-- One row per run: a results file or directory, or one domain and model of a file that holds
-- several.
--
-- run_id: Identifies the run. Derived from its content when first ingested, and kept when it
--   grows, moves or is renamed.
-- run_name: Unique name of the run, taken from its path unless renamed.
-- experiment: Label of the runs that belong together. The run's name if it has no label.
-- has_experiment: Whether the user gave the run an experiment label.
-- domain: Benchmark domain, such as retail. Null if it is unknown.
-- stated_domain: The domain as the file names it, which `gd-sql rename` does not change.
-- agent_model: The agent's language model.
-- agent_implementation: The agent's class in tau2, such as llm_agent.
-- agent_llm_args: The agent's sampling settings. Other fields could hold a key, and are dropped.
-- user_model: The simulated user's language model.
-- user_implementation: The simulated user's class in tau2.
-- user_llm_args: The simulated user's sampling settings, filtered like agent_llm_args.
-- is_solo: Whether the agent ran with no user (dummy_user), so that all gold is the agent's.
-- num_trials: Trials per task that the run was set to make.
-- max_steps: The run's limit on steps per simulation.
-- max_errors: The run's limit on tool errors per simulation.
-- seed: Random seed recorded in the file.
-- git_commit: Commit of the benchmark that made the run.
-- created_at: The file's own timestamp.
-- simulations: Number of simulations.
-- first_key: The simulation_key of the run's first simulation. The others follow it.
-- source_format: The format that it was read from, such as tau2, tau2_directory or tau1.
-- source_path: Where the run was last read from.
-- source_bytes: Size of the source on disk.
-- source_sha256: SHA-256 of the source, if gd-sql 0.1 read it and it has not changed. Else null.
-- header_hash: Hash of the timestamp, domain, models, settings, policy and tasks.
-- ingested_at: When the run was added or last replaced, in UTC.
-- retrieval_variant: How the agent searches the knowledge base, in domains that have one.
-- reader_version: Version of the reader that read the run. Null if gd-sql 0.1 stored the run and it
--   has not been read again.
-- was_shown_gold: Whether the agent was given the gold actions (llm_agent_gt).
-- source_xxh128: XXH128 of the source file. For a folder, XXH128 of its files' digests, joined in
--   order. Null if gd-sql 0.1 stored the run and it has not been read again.
create table if not exists runs (
    run_id varchar not null,
    run_name varchar not null,
    experiment varchar not null,
    has_experiment boolean not null,
    domain varchar,
    stated_domain varchar,
    agent_model varchar,
    agent_implementation varchar,
    agent_llm_args json,
    user_model varchar,
    user_implementation varchar,
    user_llm_args json,
    is_solo boolean not null,
    num_trials bigint,
    max_steps bigint,
    max_errors bigint,
    seed bigint,
    git_commit varchar,
    created_at timestamp,
    simulations bigint not null,
    first_key bigint not null,
    source_format varchar not null,
    source_path varchar not null,
    source_bytes bigint not null,
    source_sha256 varchar,
    header_hash bigint not null,
    ingested_at timestamp not null,
    retrieval_variant varchar,
    reader_version integer,
    was_shown_gold boolean,
    source_xxh128 varchar
);
