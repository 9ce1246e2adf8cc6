"""The tasks and conversations that deserve a closer look."""

from dataclasses import replace

from gd_sql.analysis import build_table
from gd_sql.analysis.diagnosis import leads
from gd_sql.analysis.shown_gold import marked
from gd_sql.present.report import tables
from gd_sql.present.report.content import Finding, Section
from gd_sql.present.report.evidence import (
    YES,
    Evidence,
    conversation_id,
    reading,
    transcript,
)
from gd_sql.store.session import Session

SPECIMENS = 20


def suspects(session: Session, evidence: Evidence) -> Section:
    table = build_table(session, "suspect_tasks")
    rows = table.records()
    filters = evidence.of_all("domain") | evidence.of_tasks("suspect", "suspect", rows)
    trials = {(row["group_name"], row["domain"], row["task_id"]): row["trials"] for row in rows}
    shown = tables.linked(table.answering(""), evidence, "domain", {"trials": {"scored": YES}})
    return Section(
        "suspect-tasks",
        "Could the tasks be at fault?",
        "Sometimes the task or its gold is wrong, and not the agent.",
        [Finding(table.answer, reading(filters | {"scored": YES}, sum(trials.values())))],
        tables=[shown] if rows else [],
    )


def specimens(session: Session, evidence: Evidence) -> Section:
    table = marked(session, leads.specimens(session, SPECIMENS))
    rows = table.records()
    evidence.featured += [conversation_id(row["run_id"], row["simulation_id"]) for row in rows]
    [(total,)] = session.rows("select count(*) from simulation_scores where misaligned > 0")
    links = reading({"has_misaligned": YES}, total)
    links += [transcript(row, "The longest streak") for row in rows[:1]]
    notes = [f"These are the first {SPECIMENS} of {total:,}."] if total > SPECIMENS else []
    shown = tables.linked(replace(table, answer="", notes=notes), evidence, session.settings["by"])
    return Section(
        "specimens",
        "Specimens",
        "The conversations that drift most. A streak is a run of misaligned writes to one tool.",
        [Finding(table.answer, links)],
        tables=[shown] if rows else [],
        figures={"specimen": "GD at each step of one specimen."},
    )
