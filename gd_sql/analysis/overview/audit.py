"""What the audit views find."""

from dataclasses import replace

from gd_sql.analysis.words.glossary import UNSCORED
from gd_sql.analysis.words.phrases import listed
from gd_sql.store.session import Session
from gd_sql.store.table import Row, Table

# The gravest first. {s} marks where a plural takes its "s".
_MEANINGS = {
    "broken_identity": "simulation{s} whose counts do not add up, which is a fault in gd-sql",
    "unreproduced_check": "official check{s} that the transcript does not reproduce",
    "db_disagreement": "simulation{s} whose drift disagrees with the database check",
    "gold_conflict": "simulation{s} whose checks hold other gold than the task",
    "unscored": "simulation{s} left unscored",
    "unknown_tool": "tool{s} of no known type",
    "shared_conversation": "simulation{s} that another run also holds",
    "repeated_trial": "trial{s} appearing more than once",
    "missing_trials": "task{s} with missing trials",
    "unanswered_call": "call{s} with no result",
}
MEANINGS = {finding: words.format(s="s") for finding, words in _MEANINGS.items()}
# The costly views that the audit reads.
AUDITED_VIEWS = ("simulation_scores", "check_parity", "database_agreement")


def audit_counts(session: Session) -> Table:
    session.keep(*AUDITED_VIEWS)
    found = session.rows(
        "select finding, count(*), count(distinct run_id) from audit_findings group by finding"
    )
    counts = {finding: numbers for finding, *numbers in found}
    table = Table(
        ("finding", "rows", "runs", "meaning"),
        ("VARCHAR", "BIGINT", "BIGINT", "VARCHAR"),
        [(finding, *counts.get(finding, (0, 0)), text) for finding, text in MEANINGS.items()],
        "Audit",
    )
    said = [
        f"{rows:,} {_MEANINGS[finding].format(s='' if rows == 1 else 's')}"
        for finding, rows, _, _ in table.rows
        if rows
    ]
    return table.headed(rows="found", runs="in runs").answering(
        f"The audit found {listed(said)}."
        if said
        else "The audit found nothing that could make a number wrong."
    )


def audit_findings(session: Session, each: int | None = None) -> Table:
    """With `each`, only that many of each kind, taking the runs in turn."""
    session.keep(*AUDITED_VIEWS)
    order = "run_name, simulation_id, task_id, detail"
    source = "audit_findings"
    if each:
        source = f"""(
            select * exclude (place) from (
                select *, row_number() over (partition by finding, run_id order by {order}) as place
                from audit_findings
            )
            qualify row_number() over (partition by finding order by place, run_name) <= {each:d}
        )"""
    table = session.table(
        f"from {source} order by list_position(?, finding), {order}", [list(MEANINGS)]
    )
    shown = "finding run_name simulation_id task_id detail"
    if not each:
        return table.titled("Findings", shown)
    return replace(table, rows=list(map(_in_words, table.rows))).titled(
        "Examples of each kind",
        shown,
        ["`gd-sql audit --part audit_findings` lists every finding."],
    )


def _in_words(finding: Row) -> Row:
    """The detail of an unscored simulation starts with its reason's code."""
    code, colon, rest = (finding[-1] or "").partition(":")
    return (*finding[:-1], UNSCORED.get(code, code) + colon + rest)
