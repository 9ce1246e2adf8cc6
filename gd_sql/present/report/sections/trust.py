"""How far the data can be trusted: its size, what was left out, and what the audit finds."""

from collections.abc import Iterator

from gd_sql.analysis import build_table
from gd_sql.analysis.notes import left_out
from gd_sql.analysis.overview.audit import AUDITED_VIEWS, MEANINGS
from gd_sql.analysis.shown_gold import marked
from gd_sql.analysis.statistics.ratios import FEWEST_TASKS
from gd_sql.analysis.words.glossary import plain
from gd_sql.analysis.words.phrases import capitalised, counted, listed
from gd_sql.present.report import tables
from gd_sql.present.report.content import Finding, Panel, Section
from gd_sql.present.report.evidence import Evidence, link, reading
from gd_sql.store.database import CATALOG
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_RUNS_NAMED = 3


def trust(session: Session, evidence: Evidence) -> Section:
    # The audit is read three times, so it is run once, under a name that hides its view.
    session.keep(*AUDITED_VIEWS)
    session.rows(f"create temp table audit_findings as from {CATALOG}.main.audit_findings")
    by_run = _audit_by_run(session)
    sql = "select count(distinct task_key) from simulation_status group by run_id order by 1"
    tasks = [count for (count,) in session.rows(sql)]
    return Section(
        "trust",
        "How far can you trust this?",
        "Trials of one task are not independent, so what counts is the number of tasks.",
        panels=[
            Panel("The sample", [_size(session, tasks), _left_out(session, evidence)]),
            Panel("The audit", list(_audited(by_run))),
        ],
        tables=[tables.linked(by_run, evidence, "run", {"simulations": {}})] if by_run.rows else [],
        in_short=[
            Finding(f"{left_out(session, with_advice=False)} {_enough_tasks(tasks)}"),
            Finding(build_table(session, "audit_counts").answer),
        ],
    )


def _enough_tasks(tasks: list[int]) -> str:
    few = sum(count < FEWEST_TASKS for count in tasks)
    if len(tasks) == 1:
        return (
            f"The run has {counted(tasks[0], 'task')}{', too few to give a range of error' * few}."
        )
    if not few:
        return f"Every run has at least {tasks[0]:,} tasks."
    verb = "has" if few == 1 else "have"
    return f"{few:,} of {len(tasks):,} runs {verb} too few tasks to give a range of error."


def _size(session: Session, tasks: list[int]) -> Finding:
    [(simulations, all_tasks)] = session.rows(
        "select count(*), count(distinct task_key) from simulation_status"
    )
    each = " to ".join(f"{count:,}" for count in dict.fromkeys((tasks[0], tasks[-1])))
    runs = f", in {len(tasks):,} runs of {each} each" if len(tasks) > 1 else ""
    return Finding(
        f"{counted(simulations, 'simulation')} of {counted(all_tasks, 'task')}{runs}. "
        f"An interval needs at least {FEWEST_TASKS} tasks, with results that vary."
    )


def _left_out(session: Session, evidence: Evidence) -> Finding:
    reasons = session.rows(
        "select unscored_reason, count(*) from simulation_status "
        "where unscored_reason is not null and not is_earlier_copy group by all order by all"
    )
    everywhere = evidence.of_all(session.settings["by"])
    links = [
        link(everywhere | {"unscored": reason}, n, f"{plain('unscored_reason', reason)} ({n:,})")
        for reason, n in reasons
    ]
    return Finding(left_out(session), links)


def _audit_by_run(session: Session) -> Table:
    table = session.table(
        """
        select
            finding, run_name, count(*) as found,
            nullif(count(distinct simulation_id), 0) as simulations
        from audit_findings group by finding, run_name
        order by list_position(?, finding), found desc, run_name
        """,
        [list(MEANINGS)],
    )
    shown = "run_name finding found simulations"
    return marked(session, table.titled("Audit findings by run", shown))


def _audited(by_run: Table) -> Iterator[Finding]:
    records = by_run.records()
    opening = "The audit looks for gaps and contradictions in the files."
    yield Finding(opening if records else f"{opening} It found none.")
    for finding in dict.fromkeys(row["finding"] for row in records):
        rows = [row for row in records if row["finding"] == finding]
        said = [f"{row['found']:,} in {row['run_name']}" for row in rows[:_RUNS_NAMED]]
        if rest := rows[_RUNS_NAMED:]:
            said.append(f"{sum(r['found'] for r in rest):,} in {counted(len(rest), 'other run')}")
        simulations = sum(row["simulations"] or 0 for row in rows)
        words = capitalised(MEANINGS[finding])
        yield Finding(f"{words}: {listed(said)}.", reading({"finding": finding}, simulations))
