"""How far the scores can be trusted: against the trivial flag, and under the other rule."""

from collections import Counter

from gd_sql.analysis import build_table
from gd_sql.analysis.statistics import separation
from gd_sql.analysis.words.groups import widest_groups
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.present.report import tables
from gd_sql.present.report.content import (
    Estimate,
    EstimateRow,
    Estimates,
    Finding,
    Panel,
    Section,
)
from gd_sql.present.report.evidence import YES, Evidence, link, reading
from gd_sql.present.report.sections import curves
from gd_sql.present.report.sections.ranking import MAX_PANELS, estimate
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table

_MOST_NAMED = 4
_AGAINST_FLAG = {
    separation.BELOW_FLAG: "worse",
    separation.SAME_AS_FLAG: "no better",
    separation.UNCLEAR: "not clearly better",
    separation.ABOVE_FLAG: "better",
    None: "untested, for want of tasks,",
}
_AUC = (
    "The AUC is the chance that a failure scores higher than a success: 0.5 is a coin toss, and 1 "
    "is perfect. The trivial flag asks only whether anything differs from the gold."
)
_RULES = (
    "The charts use the exact rule, which compares a write with the gold as the benchmark does. "
    "The effective rule leaves out calls that the tool rejected, and overlooks harmless "
    "differences, such as the order of a list. Success and the causes are the same under both."
)


def validity(session: Session, evidence: Evidence, auc: Table) -> Section:
    histogram, roc = build_table(session, "gd_histogram"), build_table(session, "roc_curves")
    by = session.settings["by"]
    return Section(
        "validity",
        "Validity",
        "Whether the scores tell failures from successes.",
        charts=[*curves.histograms(histogram, evidence, by), *curves.roc_plots(roc)],
        tables=[
            tables.plain(build_table(session, "validity_side_by_side")),
            tables.plain(auc.answering("")),
            tables.plain(build_table(session, "early_warning")),
            tables.linked(histogram, evidence, by, {"simulations": {}}),
        ],
        figures={
            "gd_by_outcome": "Mean GD of each simulation, for successes and for failures.",
            "roc": "ROC curves of GD, of the trivial flag and of total drift.",
        },
    )


def against_the_flag(
    session: Session, evidence: Evidence, auc: Table
) -> tuple[Panel, list[Finding]]:
    """The panel, and its answer in short."""
    rows = _widest_pools(session, auc)

    def where(names: list[str]) -> str:
        return listed(names) if len(rows) <= _MOST_NAMED else counted(len(names), "group")

    clauses = [
        f"{words} in {where(names)}"
        for verdict, words in _AGAINST_FLAG.items()
        if (names := [row["name"] for row in rows if row["against_flag"] == verdict])
    ]
    question = "Is GD a better sign of failure than any mismatch with the gold?"
    charts = [_auc_chart(session, evidence, rows)] if rows else []
    return (
        Panel(
            "Does GD tell failures from successes?", [Finding(_AUC), Finding(auc.answer)], charts
        ),
        [Finding(f"{question} It is {'; '.join(clauses)}.")] if clauses else [],
    )


def _widest_pools(session: Session, auc: Table) -> list[Record]:
    """GD's row for each domain's pool, or for its groups where they are not pooled."""
    wanted = ("gd_mean", session.settings["rule"])
    rows = widest_groups([row for row in auc.records() if (row["score"], row["rule"]) == wanted])
    sizes = Counter(row["domain"] for row in rows)
    return [
        row | {"name": (sizes[row["domain"]] == 1 and row["domain"]) or curves.pool_of(row)}
        for row in rows
        if row["auc"] is not None
    ]


def _auc_chart(session: Session, evidence: Evidence, aucs: list[Record]) -> Estimates:
    rows = []
    for row in aucs[:MAX_PANELS]:
        size, flag = row["failures"] + row["successes"], row["baseline_auc"]
        filters = evidence.of_row(session.settings["by"], row)
        filters |= {"has_gd": YES, "outcome": ["success", "failure"]}
        estimates = [
            estimate("GD's AUC", "auc", [row["auc"], row["auc_low"], row["auc_high"]]),
            Estimate(f"{flag:.2f}", f"The flag's AUC: {flag:.2f}", flag),
        ]
        rows.append(EstimateRow(link(filters, size, row["name"]), f"{size:,} with a GD", estimates))
    return Estimates(["", "GD's AUC ↑", "The flag's AUC ↑"], rows)


def under_the_other_rule(
    session: Session, evidence: Evidence, headline: Table, reconciliation: Table
) -> Panel:
    findings = [Finding(f"Only the {session.rules[0]} rule is shown, as `--rule` asked.")]
    if len(session.rules) > 1:
        findings = [Finding(_RULES), _most_forgiven(session, evidence, headline.records())]
    return Panel("Does the rule matter?", [*findings, Finding(reconciliation.answer)])


def _most_forgiven(session: Session, evidence: Evidence, rows: list[Record]) -> Finding:
    """Each group has a row under the exact rule, and then one under the effective rule."""

    def gap(a: Record, b: Record) -> float:
        return float(abs(a["total_drift"] - b["total_drift"]))

    pairs = [(a, b) for a, b in zip(rows[::2], rows[1::2], strict=True) if a["scored"]]
    changed = [(a, b) for a, b in pairs if gap(a, b) > 1e-9]
    if not changed:
        return Finding("Total drift is the same under both rules.")
    exact, effective = max(changed, key=lambda ab: gap(*ab) * ab[0]["scored"])
    filters = evidence.of_row(session.settings["by"], exact) | {"scored": YES}
    return Finding(
        f"The rule changes total drift in {len(changed):,} of {counted(len(pairs), 'group')}. "
        f"It matters most in {curves.pool_of(exact)}: "
        f"{counted(exact['misaligned'], 'misaligned write')} and total drift "
        f"{exact['total_drift']:.2f} under exact, but {effective['misaligned']:,} and "
        f"{effective['total_drift']:.2f} under effective.",
        reading(filters, exact["scored"]),
    )
