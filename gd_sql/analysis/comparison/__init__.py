"""Comparing candidates with a baseline, paired by task."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gd_sql.analysis.comparison import movers
from gd_sql.analysis.comparison.caveats import caveats, shown_gold
from gd_sql.analysis.comparison.differences import differences, shared_tasks
from gd_sql.analysis.comparison.sides import Pair, set_sides
from gd_sql.analysis.comparison.verdicts import TOO_FEW, UNCLEAR, answer, verdicts
from gd_sql.analysis.notes import left_out, settings_in_words, unshared_by_exclusion
from gd_sql.analysis.words.phrases import points
from gd_sql.errors import QueryError
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table, table_of

_DEFAULT_DETECT = 0.05
_SMALLEST_DETECT = 0.001
_WARNINGS_IN_ANSWER = 2
_VERDICT_COLUMNS = {
    "run_a run_b domain verdict": "VARCHAR",
    "tasks": "BIGINT",
    "success_rate_a success_rate_b difference low high p p_holm": "DOUBLE",
    "fixed broken": "BIGINT",
    "detectable": "DOUBLE",
    "trials_needed tasks_needed": "BIGINT",
    "sentence caveats": "VARCHAR",
    "comparison": "BIGINT",
}
_DIFFERENCE_COLUMNS = {
    "domain measure": "VARCHAR",
    "coverage": "DOUBLE",
    "tasks": "BIGINT",
    "a b difference low high p": "DOUBLE",
    "note": "VARCHAR",
    "p_holm": "DOUBLE",
    "change": "VARCHAR",
    "other_rule_a other_rule_b other_rule_difference": "DOUBLE",
    "depends_on_rule": "BOOLEAN",
    "run_a run_b": "VARCHAR",
    "comparison": "BIGINT",
}
_METHOD = (
    "Each task weighs the same. Coverage is the share of the shared tasks that have the measure on "
    "both sides. Each interval is 95% by itself, and p comes from swapping tasks' sides."
)


class Comparison(NamedTuple):
    """Every table's `comparison` column numbers the pairs from 1."""

    verdicts: Table
    differences: Table
    causes: Table
    tasks: Table
    tools: Table
    missing: Table


def compare(session: Session, pairs: Sequence[Pair], detect: float | None = None) -> Comparison:
    """`detect` is the change in success for which to work out the trials and tasks needed."""
    detect = _DEFAULT_DETECT if detect is None else detect
    if not _SMALLEST_DETECT <= detect <= 1:
        raise QueryError(f"detect must be from {_SMALLEST_DETECT} to 1. 0.05 means 5 points.")
    set_sides(session, pairs)
    shared = shared_tasks(session, len(pairs))
    tested = differences(session, pairs, shared)
    warnings = caveats(session, pairs, tested)
    judged = [
        row | {"caveats": " ".join(warnings[row["comparison"] - 1]) or None}
        for row in verdicts(shared, tested, detect)
    ]
    notes = list(dict.fromkeys(sentence for sentences in warnings for sentence in sentences))
    return Comparison(
        _verdict_table(pairs, judged, notes, detect),
        _difference_table(session, pairs, tested, notes),
        movers.causes(session, pairs),
        movers.tasks(session, pairs),
        movers.tools(session, pairs),
        movers.missing(session, pairs),
    )


def _verdict_table(
    pairs: Sequence[Pair], rows: list[Record], notes: list[str], detect: float
) -> Table:
    shown = "domain verdict tasks success_rate_a success_rate_b p_holm fixed broken"
    if any(row["detectable"] is not None for row in rows):
        shown += " detectable trials_needed"
        notes = [
            *notes,
            "Where success shows no clear change, detectable is the smallest that these runs would "
            f"find four times in five. One of {points(detect)} points needs at least the trials "
            "of each task that are shown.",
        ]
    table = table_of(rows, _VERDICT_COLUMNS).titled(
        f"Verdicts: {_sides(pairs, 'against')}", movers.shown(pairs, shown), notes
    )
    table = movers.side_by_side(table.spanning("success", "success_rate_a success_rate_b"))
    table = table.headed(p_holm="p (Holm)" if len(pairs) > 1 else "p")
    warnings = shown_gold(side for pair in pairs for side in pair)[:_WARNINGS_IN_ANSWER]
    table = table.answering(" ".join([answer(rows), *warnings]))
    # A screen cuts rows from the end, so there the clearest come first.
    clearest = sorted(rows, key=lambda row: (row["verdict"] == TOO_FEW, row["verdict"] == UNCLEAR))
    return table.briefly(replace(table, rows=table_of(clearest, _VERDICT_COLUMNS).rows))


def _difference_table(
    session: Session, pairs: Sequence[Pair], rows: list[Record], notes: list[str]
) -> Table:
    p = "p_holm" if any(row["tests"] > 1 for row in rows) else "p"
    table = table_of(rows, _DIFFERENCE_COLUMNS).titled(
        f"{_sides(pairs, 'minus')}, paired by task ({settings_in_words(session)})",
        movers.shown(pairs, f"domain measure tasks coverage a b difference low high {p} note"),
        [*notes, left_out(session), unshared_by_exclusion(session), _METHOD],
    )
    return movers.side_by_side(table).headed(a="A", b="B", coverage="coverage", p_holm="p (Holm)")


def _sides(pairs: Sequence[Pair], word: str) -> str:
    """Such as "B (fixed) minus A (baseline)". A side that varies has no name."""
    names = {"A": {pair.a.name for pair in pairs}, "B": {pair.b.name for pair in pairs}}
    a, b = (side + (f" ({min(own)})" if len(own) == 1 else "") for side, own in names.items())
    return f"{b} {word} {a}"
