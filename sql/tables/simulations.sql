-- One row per simulation: one conversation.
--
-- simulation_key: Number of the simulation in this warehouse, for fast joins. It changes when the
--   run is replaced, so keep (run_id, simulation_id) instead.
-- simulation_id: The simulation's id, unique in its run. A repeated id gets ~2, ~3 and so on. A
--   missing one is made from the position, as in sim-7.
-- position: Place of the simulation in its file, from 1.
-- trial: Trial number, as in the file.
-- reward: The benchmark's reward.
-- is_db_match: Whether the benchmark found the final database equal to the gold one.
-- termination_reason: Why the conversation ended, such as user_stop or max_steps.
-- started_at: When the simulation began. Times with an offset are converted to UTC.
-- ended_at: When the simulation ended.
-- duration_seconds: How long the simulation took.
-- agent_cost: Cost of the agent's model calls, in US dollars.
-- user_cost: Cost of the simulated user's model calls, in US dollars.
-- messages: Number of messages.
-- turns: Number of assistant messages that are not preloaded, and at least 1 if there is a call.
-- has_transcript: Whether the file holds any message or tick of the simulation.
-- gold_source: Where the gold comes from: checks or task. Null if it is unknown.
-- transcript_hash: Hash of the id, task, trial, start time and conversation.
-- content_hash: Hash of the conversation, the reward and the action checks.
-- reward_basis: The kinds of check that make up the reward, such as DB and COMMUNICATE.
-- reward_breakdown: The reward of each kind of check, as a JSON object.
-- preloaded_messages: How many of its first messages are its task's message history.
-- grading_hash: Hash of content_hash and the benchmark's other grades. Null if gd-sql 0.1 stored
--   the run and it has not been read again.
create table if not exists simulations (
    simulation_key bigint not null,
    run_id varchar not null,
    simulation_id varchar not null,
    position integer not null,
    task_id varchar,
    trial bigint,
    seed bigint,
    reward double,
    is_db_match boolean,
    termination_reason varchar,
    started_at timestamp,
    ended_at timestamp,
    duration_seconds double,
    agent_cost double,
    user_cost double,
    messages integer not null,
    turns integer not null,
    has_transcript boolean not null,
    gold_source varchar,
    gold_hash bigint,
    transcript_hash bigint not null,
    content_hash bigint not null,
    reward_basis varchar[],
    reward_breakdown json,
    preloaded_messages integer,
    grading_hash bigint
);
