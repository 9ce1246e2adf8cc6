-- One row per simulation whose conversation another run also holds. A pool counts it once.
--
-- detail: What is wrong, in words.
create or replace view audit_shared_conversations as
select
    simulations.run_id,
    simulations.simulation_id,
    simulations.task_id,
    'another run holds the same conversation' as detail
from simulations
semi join included_simulations using (simulation_key)
semi join all_transcripts
    on
        simulations.transcript_hash = all_transcripts.transcript_hash
        and simulations.run_id != all_transcripts.run_id
where simulations.has_transcript;
