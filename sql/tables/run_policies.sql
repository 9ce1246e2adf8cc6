-- One row per run whose file holds the policy that its agent was given.
--
-- policy: The text of the policy. If each simulation holds its own, the first simulation's.
create table if not exists run_policies ( -- noqa: PRS
    run_id varchar not null,
    policy varchar not null using compression zstd
);
