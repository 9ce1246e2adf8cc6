-- One row per official action check. The action that it checks is the row of gold_actions with the
-- same simulation_key and gold_index.
--
-- official_match: The benchmark's verdict: whether some call matched the action.
-- action_reward: The reward that the benchmark gave for the action.
-- check_type: The tool type that the benchmark's check states, if any.
create table if not exists action_checks (
    simulation_key bigint not null,
    run_id varchar not null,
    simulation_id varchar not null,
    gold_index integer not null,
    name varchar not null,
    official_match boolean not null,
    action_reward double,
    check_type varchar
);
