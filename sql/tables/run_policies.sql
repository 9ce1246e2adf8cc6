-- One row per run whose file holds the policy that its agent was given.
--
-- policy: The text of the policy. If the simulations each hold one, that of the first.
create table if not exists run_policies ( -- noqa: PRS
    run_id varchar not null,
    policy varchar not null using compression zstd
);
