"""How far to trust the numbers."""

from collections import Counter
from collections.abc import Iterator

from gd_sql.analysis import build_table
from gd_sql.analysis.audit import MEANINGS
from gd_sql.analysis.glossary import plain
from gd_sql.analysis.phrases import listed
from gd_sql.analysis.shared import POOLED, counted, left_out
from gd_sql.analysis.statistics import separation
from gd_sql.analysis.statistics.ratios import FEWEST_TASKS
from gd_sql.present.report import tables
from gd_sql.present.report.content import (
    EstimateRow,
    Estimates,
    Finding,
    Link,
    Panel,
    Section,
)
from gd_sql.present.report.evidence import YES, Evidence, Record, link, reading
from gd_sql.present.report.listing import keep_audit
from gd_sql.present.report.sections.ranking import MAX_PANELS, estimate
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_NAMED = 3
_AGAINST_FLAG = {
    separation.BELOW_FLAG: "worse",
    separation.SAME_AS_FLAG: "no better",
    separation.UNCLEAR: "not clearly better",
    separation.ABOVE_FLAG: "better",
}


def trust(session: Session, evidence: Evidence) -> Section:
    audit, by_run = build_table(session, "audit_counts"), _audit_by_run(session)
    auc = build_table(session, "auc")
    aucs = _pooled_aucs(session, auc)
    panels = [
        Panel("The sample", [Finding(_size(session)), _left_out(session, evidence)]),
        Panel(
            "The audit", [*_audited(by_run), Finding(build_table(session, "reconciliation").answer)]
        ),
        Panel(
            "Does GD tell failures from successes?",
            [Finding(auc.answer, [Link("#validity", text="The statistics")])],
            [_auc_chart(session, evidence, aucs)] if aucs else [],
            [
                "The AUC is the chance that a failure scores higher than a success: 0.5 is a coin "
                "toss, and 1 is perfect. The trivial flag asks only whether anything differs from "
                "the gold."
            ],
        ),
    ]
    if len(session.rules) > 1:
        panels.append(Panel("Does the rule matter?", list(_rules(session, evidence))))
    return Section(
        "trust",
        "How far can you trust this?",
        "Trials of one task are not independent, so what counts is the number of tasks.",
        panels=panels,
        tables=[tables.linked(by_run, evidence, "run", {"simulations": {}})] if by_run.rows else [],
        in_short=[
            Finding(f"{left_out(session, with_advice=False)} {_few_tasks(session)}".strip()),
            Finding(audit.answer),
            *_against_flag(aucs),
        ],
    )


def _tasks_per_run(session: Session) -> list[int]:
    sql = "select count(distinct task_key) from simulation_status group by run_id order by 1"
    return [tasks for (tasks,) in session.rows(sql)]


def _few_tasks(session: Session) -> str:
    sizes = _tasks_per_run(session)
    few = sum(tasks < FEWEST_TASKS for tasks in sizes)
    if len(sizes) == 1:
        return f"They cover {counted(sizes[0], 'task')}{', too few for an interval' * few}."
    if not few:
        return f"Every run has at least {sizes[0]:,} tasks."
    return f"{few:,} of {len(sizes):,} runs {'has' if few == 1 else 'have'} too few tasks for an interval."


def _size(session: Session) -> str:
    [(simulations, tasks, runs)] = session.rows(
        "select count(*), count(distinct task_key), count(distinct run_id) from simulation_status"
    )
    sizes = _tasks_per_run(session)
    each = " to ".join(f"{size:,}" for size in dict.fromkeys((sizes[0], sizes[-1])))
    return (
        f"{counted(simulations, 'simulation')} of {counted(tasks, 'task')}, in "
        f"{counted(runs, 'run')}{f' of {each} tasks each' * (runs > 1)}. "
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
    keep_audit(session)
    table = session.table(
        """
        select
            finding, run_name, count(*) as found,
            nullif(count(distinct simulation_key), 0) as simulations
        from audited group by finding, run_name
        order by list_position(?, finding), found desc, run_name
        """,
        [list(MEANINGS)],
    )
    return table.titled("Audit findings by run", "run_name finding found simulations")


def _audited(by_run: Table) -> Iterator[Finding]:
    records = by_run.records()
    if not records:
        yield Finding("The audit checks the files for gaps and contradictions, and found none.")
    for finding in dict.fromkeys(row["finding"] for row in records):
        rows = [row for row in records if row["finding"] == finding]
        runs = listed((f"{row['found']:,} in {row['run_name']}" for row in rows), _NAMED)
        if len(rows) > _NAMED:
            runs += " run" + "s" * (len(rows) > _NAMED + 1)
        simulations = sum(row["simulations"] or 0 for row in rows)
        words = MEANINGS[finding][0].upper() + MEANINGS[finding][1:]
        yield Finding(f"{words}: {runs}.", reading({"finding": finding}, simulations))


def _pooled_aucs(session: Session, auc: Table) -> list[Record]:
    """GD's row for each domain's pool, or for its groups where they are not pooled."""
    rows = [
        row
        for row in auc.records()
        if (row["score"], row["rule"]) == ("gd_mean", session.settings["rule"])
    ]
    pooled = {row["domain"] for row in rows if row["group_name"] == POOLED}
    rows = [row for row in rows if row["group_name"] == POOLED or row["domain"] not in pooled]
    sizes = Counter(row["domain"] for row in rows)
    return [
        row | {"name": _name(row, is_alone=sizes[row["domain"]] == 1)}
        for row in rows
        if row["auc"] is not None
    ]


def _name(row: Record, *, is_alone: bool) -> str:
    if row["domain"] and is_alone:
        return str(row["domain"])
    return f"{row['group_name']} ({row['domain'] or 'no domain'})"


def _against_flag(aucs: list[Record]) -> list[Finding]:
    clauses = [
        f"{words} in {listed(names, _NAMED)}"
        for verdict, words in _AGAINST_FLAG.items()
        if (names := [row["name"] for row in aucs if row["against_flag"] == verdict])
    ]
    text = (
        "At telling failures from successes, GD against simply flagging any mismatch with the gold "
        f"is {', and '.join(clauses)}."
    )
    return [Finding(text)] if clauses else []


def _auc_chart(session: Session, evidence: Evidence, aucs: list[Record]) -> Estimates:
    rows = []
    for row in aucs[:MAX_PANELS]:
        filters = evidence.of_row(session.settings["by"], row)
        size = row["failures"] + row["successes"]
        filters |= {"has_gd": YES, "outcome": ["success", "failure"]}
        estimates = [
            estimate("GD's AUC", "auc", [row["auc"], row["auc_low"], row["auc_high"]]),
            estimate("The flag's AUC", "auc", [row["baseline_auc"], None, None])._replace(
                description=f"The flag's AUC: {row['baseline_auc']:.2f}"
            ),
        ]
        rows.append(EstimateRow(link(filters, size, row["name"]), f"{size:,} with a GD", estimates))
    return Estimates(["", "GD's AUC ↑", "The trivial flag's AUC ↑"], rows)


def _rules(session: Session, evidence: Evidence) -> Iterator[Finding]:
    yield Finding(
        "The charts use the exact rule, which compares a write with the gold as the benchmark "
        "does. The effective rule leaves out calls that the tool rejected, and overlooks harmless "
        "differences, such as the order of a list. Success and the causes depend on neither."
    )
    by_rule = []
    for rule in session.rules:
        with session.using(rule=rule):
            session.keep("simulation_scores")
            sql = "from score_summary where scored > 0 order by group_name, domain"
            by_rule.append(session.table(sql).records())
    pairs = [(a, b) for a, b in zip(*by_rule, strict=True) if a["total_drift"] != b["total_drift"]]
    if not pairs:
        yield Finding("Total drift is the same under both rules.")
        return
    a, b = max(
        pairs,
        key=lambda pair: (
            abs(pair[0]["total_drift"] - pair[1]["total_drift"]) * pair[0]["scored"] ** 0.5
        ),
    )
    filters = evidence.of_row(session.settings["by"], a) | {"scored": YES}
    yield Finding(
        f"The rule changes total drift in {len(pairs):,} of {counted(len(by_rule[0]), 'group')}. "
        f"In {_name(a, is_alone=False)} it is {a['total_drift']:.2f} under exact and "
        f"{b['total_drift']:.2f} under effective.",
        reading(filters, a["scored"]),
    )
