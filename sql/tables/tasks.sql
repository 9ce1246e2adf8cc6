-- One row per task of a run.
--
-- task_id: The task's id in its run. Ids repeat across domains.
-- purpose: What the task is meant to test.
-- persona: The character that the simulated user plays.
-- instructions: The simulated user's instructions.
-- ticket: The request that the agent gets in solo mode.
-- gold_hash: Hash of the gold actions. Null if they are unknown.
-- preloaded_messages: Number of messages in the history that the task's conversations open with.
create table if not exists tasks ( -- noqa: PRS
    run_id varchar not null,
    task_id varchar not null,
    purpose varchar,
    persona varchar,
    instructions varchar using compression zstd,
    ticket varchar,
    gold_hash bigint,
    preloaded_messages integer
);
