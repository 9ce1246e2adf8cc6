"""What the audit views find."""

from gd_sql.store.session import Session
from gd_sql.store.table import Table

MEANINGS = {
    "unreproduced_check": "official checks that the transcript does not reproduce",
    "gold_conflict": "simulations whose checks hold other gold than their task",
    "unknown_tool": "tools of no known type",
    "unanswered_call": "calls with no result",
    "missing_trials": "tasks with missing trials",
    "repeated_trial": "trials that appear more than once",
    "unscored": "simulations left unscored",
    "broken_identity": "simulations whose counts do not add up, which is a fault in gd-sql",
    "shared_conversation": "simulations that another run also holds",
}


def audit_counts(session: Session) -> Table:
    session.keep("simulation_scores", "check_parity")
    found = session.rows(
        "select finding, count(*), count(distinct run_id) from audit_findings group by finding"
    )
    counts = {finding: numbers for finding, *numbers in found}
    return Table(
        ("finding", "rows", "runs", "meaning"),
        ("VARCHAR", "BIGINT", "BIGINT", "VARCHAR"),
        [(finding, *counts.get(finding, (0, 0)), text) for finding, text in MEANINGS.items()],
        "Audit",
    )


def audit_findings(session: Session) -> Table:
    session.keep("simulation_scores", "check_parity")
    return session.table(
        "from audit_findings order by finding, run_name, simulation_id, task_id, detail"
    ).titled("Findings", "finding run_name simulation_id task_id detail")
