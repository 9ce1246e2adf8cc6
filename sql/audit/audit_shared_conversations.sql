-- One row per simulation whose conversation another run also holds. Pooling them counts it twice.
create or replace view audit_shared_conversations as
with shared as (
    select transcript_hash
    from simulations
    where has_transcript
    group by transcript_hash
    having min(run_id) != max(run_id)
)

select
    simulations.run_id,
    simulations.simulation_id,
    simulations.task_id,
    'another run holds the same conversation' as detail
from simulations
semi join shared using (transcript_hash)
semi join included_simulations using (simulation_key);
