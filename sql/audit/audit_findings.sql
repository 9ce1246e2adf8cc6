-- One row per finding of any audit.
--
-- finding: Which audit found it.
-- detail: What is wrong, in words.
create or replace view audit_findings as
with findings as (
    select 'unreproduced_check' as finding, * from audit_unreproduced_checks
    union all by name
    select 'db_disagreement' as finding, * from audit_db_disagreements
    union all by name
    select 'gold_conflict' as finding, * from audit_gold_conflicts
    union all by name
    select 'unknown_tool' as finding, * from audit_unknown_tools
    union all by name
    select 'unanswered_call' as finding, * from audit_unanswered_calls
    union all by name
    select 'missing_trials' as finding, * from audit_missing_trials
    union all by name
    select 'repeated_trial' as finding, * from audit_repeated_trials
    union all by name
    select 'unscored' as finding, * from audit_unscored
    union all by name
    select 'broken_identity' as finding, * from audit_identities
    union all by name
    select 'shared_conversation' as finding, * from audit_shared_conversations
)

select
    findings.finding,
    findings.run_id,
    runs.run_name,
    findings.simulation_id,
    findings.task_id,
    findings.tool,
    findings.detail
from findings
inner join runs using (run_id);
