-- One row per tool call in a transcript, by the agent or the user.
--
-- call_index: Place of the call among its conversation's calls, from 1.
-- turn: The assistant message that made the call or came last before it, from 1. Preloaded
--   messages are not counted.
-- call_id: The call's id in the file. Ids may repeat or be empty.
-- requestor: Who makes the call: assistant or user.
-- result_index: The message_index of the call's result. Null if it has none.
-- is_rejected: Whether the result is flagged as an error, is a JSON object that opens with a
--   text-valued "error", or starts with a prefix in built_in_rejections or user_rejections.
-- name: The name that was called, which may be a dispatcher's.
-- tool: Name of the tool. For a call through a dispatcher, that of the tool inside.
-- arguments: The arguments as written, with keys sorted.
-- canonical_arguments: The arguments with equal values spelled alike (33.0 as 33, true as 1). Null
--   if that changes nothing.
-- inner_arguments: For a dispatcher, the parsed arguments of the tool inside. Otherwise null.
-- canonical_inner_arguments: The canonical form of inner_arguments. Null if it is the same.
-- is_unreadable: Whether the arguments are not a JSON object. For a dispatcher, only the outer
--   arguments are tested.
create table if not exists tool_calls ( -- noqa: PRS
    simulation_key bigint not null,
    run_id varchar not null,
    simulation_id varchar not null,
    call_index integer not null,
    message_index integer not null,
    turn integer not null,
    call_id varchar using compression zstd,
    requestor varchar not null,
    result_index integer,
    is_rejected boolean not null,
    name varchar not null,
    tool varchar not null,
    arguments json not null using compression zstd,
    canonical_arguments json using compression zstd,
    inner_arguments json using compression zstd,
    canonical_inner_arguments json using compression zstd,
    is_preloaded boolean,
    is_unreadable boolean
);
