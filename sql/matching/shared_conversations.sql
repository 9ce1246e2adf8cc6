-- Internal. One row per simulation whose transcript another run also holds.
--
-- ingest_order: Rises with the time at which the run was ingested.
create or replace view shared_conversations as
-- Simulations that failed to start can have no transcript, id or start time. They would look alike
-- in every run, so they are never taken for copies.
with known as (
    select
        simulation_key,
        run_id,
        transcript_hash
    from simulations
    where has_transcript or started_at is not null or simulation_id != 'sim-' || position
),

shared as (
    select transcript_hash
    from known
    group by transcript_hash
    having min(run_id) != max(run_id)
),

ordered_runs as (
    select
        run_id,
        agent_model,
        row_number() over (order by ingested_at, first_key) as ingest_order
    from runs
)

select
    known.simulation_key,
    known.transcript_hash,
    ordered_runs.agent_model,
    ordered_runs.ingest_order
from known
inner join ordered_runs using (run_id)
semi join shared using (transcript_hash);
