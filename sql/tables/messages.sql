-- One row per message, tool results included. Voice chunks are merged into utterances.
--
-- message_index: Place of the message in its conversation, from 1.
-- role: assistant, user, tool or system.
-- content: The message's text, or the tool's result.
-- reasoning: The model's reasoning, where the file holds it.
-- is_error: The error flag of a tool result, as in the file.
-- sent_at: When the message was sent.
-- cost: Cost of generating the message, in US dollars.
-- prompt_tokens: Tokens that the model read.
-- completion_tokens: Tokens that the model wrote.
-- is_preloaded: Whether it is part of the task's message history, which the agent did not write.
-- call_id: For a tool result, the id of the call that it says it answers.
-- requestor: For a tool result, who made the call: assistant or user.
create table if not exists messages ( -- noqa: PRS
    simulation_key bigint not null,
    run_id varchar not null,
    simulation_id varchar not null,
    message_index integer not null,
    role varchar not null,
    content varchar using compression zstd,
    reasoning varchar using compression zstd,
    is_error boolean,
    sent_at timestamp,
    cost double,
    prompt_tokens bigint,
    completion_tokens bigint,
    is_preloaded boolean,
    call_id varchar using compression zstd,
    requestor varchar
);
