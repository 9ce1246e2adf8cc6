"""Whether a candidate may pass a CI check against its baseline."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from gd_sql.analysis.comparison import Comparison
from gd_sql.analysis.comparison.measures import DIRECTIONS, MEASURE_NAMES
from gd_sql.analysis.statistics.ratios import FEWEST_TASKS
from gd_sql.analysis.words.groups import ALL_DOMAINS
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.errors import QueryError
from gd_sql.store.table import Record, Table, table_of

PASSED, WORSE, UNDECIDED = 0, 3, 4

_MEASURES = ("success_rate", "total_drift")
_RESULTS = {PASSED: "pass", WORSE: "worse", UNDECIDED: "too few tasks"}
_COLUMNS = {
    "run_a run_b domain measure": "VARCHAR",
    "tasks": "BIGINT",
    "a b difference low high tolerance": "DOUBLE",
    "result": "VARCHAR",
    "missing_tasks status": "BIGINT",
}
_MOST_REASONS = 3


class Gate(NamedTuple):
    """`status` is the exit code: 0 for a pass, 3 for worse, and 4 where the gate cannot judge."""

    status: int
    table: Table


def check_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance <= 1:
        raise QueryError("tolerance must be from 0 to 1. 0.05 means 5 points.")


def gate(comparison: Comparison, tolerance: float = 0.0) -> Gate:
    check_tolerance(tolerance)
    missing = comparison.missing.records()
    gaps = Counter(task["comparison"] for task in missing)
    differences = [row for row in comparison.differences.records() if row["measure"] in _MEASURES]
    with_domains = {row["comparison"] for row in differences if row["domain"] != ALL_DOMAINS}
    rows: list[Record] = []
    for row in differences:
        if row["domain"] != ALL_DOMAINS or row["comparison"] not in with_domains:
            own, gap = status_of(row, tolerance), gaps[row["comparison"]]
            rows.append(row | {"result": _RESULTS[own], "own": own, "missing_tasks": gap})
    status = UNDECIDED if missing else max((row["own"] for row in rows), default=UNDECIDED)
    rows.sort(key=lambda row: (row["own"] != WORSE, row["own"] != UNDECIDED))
    several = len({row["comparison"] for row in rows}) > 1
    table = table_of((row | {"tolerance": tolerance, "status": status} for row in rows), _COLUMNS)
    table = table.titled(
        comparison.differences.title,
        "run_b " * several + "domain measure tasks a b difference low high result",
        comparison.differences.notes[:-1],
    )
    table = table.headed(run_b="candidate (B)", a="A", b="B")
    table = table.spanning("95% interval", "low high")
    return Gate(status, table.answering(" ".join(_answer(status, rows, missing, tolerance))))


def status_of(row: Record, tolerance: float) -> int:
    if row["low"] is None:
        return UNDECIDED
    return WORSE if min(_losses(row)) > tolerance else PASSED


def _losses(row: Record) -> list[float]:
    """The two ends of the difference's interval, signed so that a positive one means B is worse."""
    return [-DIRECTIONS[row["measure"]] * row[end] for end in ("low", "high")]


def _answer(
    status: int, rows: list[Record], missing: list[Record], tolerance: float
) -> Iterator[str]:
    by = f" by more than {tolerance:g}" if tolerance else ""
    if status == PASSED:
        yield f"Gate passed: no domain shows success lower or total drift higher{by}."
        falls = [max(_losses(row)) for row in rows if row["measure"] == "success_rate"]
        if max(falls) > tolerance:
            yield f"These runs cannot rule out a fall in success of up to {max(falls):.2f}."
        return
    yield "Gate failed (exit 3)." if status == WORSE else "Gate cannot judge (exit 4)."
    reasons = [*_gaps(missing), *_too_few(rows), *_regressions(rows, by)]
    yield from reasons[:_MOST_REASONS]
    if more := reasons[_MOST_REASONS:]:
        yield f"There {'is' if len(more) == 1 else 'are'} {counted(len(more), 'more reason')}."


def _regressions(rows: list[Record], by: str) -> Iterator[str]:
    worse = [row for row in rows if row["own"] == WORSE]
    for _, group in groupby(worse, lambda row: (row["comparison"], row["domain"])):
        found = list(group)
        changes = listed(
            f"{MEASURE_NAMES[row['measure']]} {'falls' if row['difference'] < 0 else 'rises'} "
            f"from {row['a']:.2f} to {row['b']:.2f}"
            for row in found
        )
        row = found[0]
        yield f"{row['run_b']} is worse than {row['run_a']}{_where(row)}{by}: {changes}."


def _gaps(missing: list[Record]) -> Iterator[str]:
    by_comparison: dict[int, list[Record]] = {}
    for task in missing:
        by_comparison.setdefault(task["comparison"], []).append(task)
    for tasks in by_comparison.values():
        names = [":".join(filter(None, (task["domain"], task["task_id"]))) for task in tasks]
        yield (
            f"{tasks[0]['run_b']} has no scored result for {counted(len(tasks), 'task')} where "
            f"{tasks[0]['run_a']} has one ({listed(names, 3)})."
        )


def _too_few(rows: list[Record]) -> Iterator[str]:
    fewest = sorted((r for r in rows if r["own"] == UNDECIDED), key=lambda r: -r["tasks"])
    for row in {(row["comparison"], row["domain"]): row for row in fewest}.values():
        yield (
            f"{row['run_a']} and {row['run_b']} share {counted(row['tasks'], 'scored task')}"
            f"{_where(row)}, and an interval needs {FEWEST_TASKS}."
        )


def _where(row: Record) -> str:
    return "" if row["domain"] in (None, ALL_DOMAINS) else f" in {row['domain']}"
