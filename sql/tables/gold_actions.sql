-- One row per gold action of a simulation: from its checks if it has any, else from its task.
--
-- gold_index: Place of the action in the gold list, from 1.
-- action_id: The gold action's id in the file.
-- compare_args: The arguments to compare. Null means the call's own, and [] means none.
-- requestor: Who makes the call, or for a gold action is due to make it: assistant or user.
create table if not exists gold_actions ( -- noqa: PRS
    simulation_key bigint not null,
    run_id varchar not null,
    simulation_id varchar not null,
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
