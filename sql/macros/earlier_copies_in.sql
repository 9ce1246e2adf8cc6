-- The rows of `members` whose conversation is also in the same pool from a run ingested later.
-- `members` names a relation with the columns pool and simulation_key. Runs that state different
-- agent models never share a conversation, and a run that states none can share with any.
create or replace macro earlier_copies_in(members) as table
    select
        pooled.pool,
        pooled.simulation_key
    from query_table(members) as pooled
    inner join shared_conversations as shared using (simulation_key)
    window copies as (partition by pooled.pool, shared.transcript_hash)
    qualify shared.ingest_order < case
        when shared.agent_model is null then max(shared.ingest_order) over copies
        else greatest(
            max(case when shared.agent_model is null then shared.ingest_order end) over copies,
            max(shared.ingest_order) over (
                partition by pooled.pool, shared.transcript_hash, shared.agent_model
            )
        )
    end;
