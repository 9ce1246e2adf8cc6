"""Each run against its domain's baseline."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from math import ceil

from gd_sql.analysis.comparison import compare
from gd_sql.analysis.comparison.sides import Pair, default_pairs
from gd_sql.analysis.words.causes import CAUSES
from gd_sql.analysis.words.groups import ALL_DOMAINS
from gd_sql.analysis.words.phrases import counted, listed, percent, points
from gd_sql.present.report import tables
from gd_sql.present.report.content import (
    Estimate,
    EstimateRow,
    Estimates,
    Finding,
    Link,
    Linked,
    Panel,
    Section,
)
from gd_sql.present.report.evidence import Evidence, Filters, link, task_of
from gd_sql.present.report.sections.ranking import HEADINGS, NAMES, rate
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table

MAX_COMPARISONS = 20
_CAUSES_NAMED = 3
_DIRECTIONS = {
    "fixed": "fixed",
    "broken": "broken",
    "less drift": "with less drift only",
    "more drift": "with more drift only",
}


def comparison(session: Session, evidence: Evidence, baseline: str | None) -> Section | None:
    pairs = default_pairs(session, baseline)
    if not (drawn := _in_turn(pairs)[:MAX_COMPARISONS]):
        return None
    drawn.sort(key=pairs.index)
    compared = compare(session, drawn)
    sides = [evidence.of_runs([*pair.a.runs, *pair.b.runs]) for pair in drawn]
    reach = _reach(compared.differences)
    parts = (compared.verdicts, compared.differences, compared.tasks, compared.causes)
    panels = [
        _panel(number, evidence, filters, reach, *rows)
        for number, (filters, *rows) in enumerate(
            zip(sides, *(_by_pair(table, len(drawn)) for table in parts), strict=True), 1
        )
    ]
    findings = [Finding(compared.verdicts.answer)] if len(drawn) > 1 else []
    if len(pairs) > len(drawn):
        cut = f"These are {len(drawn)} of {len(pairs):,} comparisons. `--run` selects others."
        findings.append(Finding(cut))
    said = {row["caveats"] or "" for row in compared.verdicts.records()}
    numbers = [
        tables.plain(_without(compared.verdicts, said)),
        tables.plain(_without(compared.differences, said)),
        _moved_tasks(compared.tasks, sides),
        tables.plain(compared.causes.answering("")),
        tables.plain(compared.tools),
    ]
    return Section(
        "compare",
        "Comparisons",
        "Each candidate (B) is set against a baseline (A), task by task. The charts show B minus A "
        f"with its 95% interval, on axes that reach {reach:g} to either side of 0. "
        "`--baseline NAME` chooses another baseline.",
        findings,
        panels,
        tables=[linked for linked in numbers if linked.table.rows],
        figures={"differences": "Each candidate minus its baseline, with 95% intervals."},
    )


def _in_turn(pairs: list[Pair]) -> list[Pair]:
    """The domains take turns, so that a cut leaves some of each."""
    turns: defaultdict[str | None, int] = defaultdict(int)
    places = []
    for pair in pairs:
        turns[pair.b.runs[0].domain] += 1
        places.append(turns[pair.b.runs[0].domain])
    return [pairs[index] for index in sorted(range(len(pairs)), key=places.__getitem__)]


def _reach(differences: Table) -> float:
    """How far the axes reach either side of 0: the least multiple of 0.1 that holds every interval.
    All the charts share this scale.
    """
    ends = differences.only(["difference", "low", "high"]).rows
    return max(1, ceil(10 * max((abs(end or 0) for row in ends for end in row), default=0))) / 10


def _by_pair(table: Table, pairs: int) -> list[list[Record]]:
    rows: list[list[Record]] = [[] for _ in range(pairs)]
    for row in table.records():
        rows[row["comparison"] - 1].append(row)
    return rows


def _without(table: Table, caveats: set[str]) -> Table:
    """The panels have given the answer and the caveats."""
    notes = [note for note in table.notes if not any(note in said for said in caveats)]
    return replace(table, answer="", notes=notes)


def _panel(
    number: int,
    evidence: Evidence,
    sides: Filters,
    reach: float,
    verdicts: list[Record],
    differences: list[Record],
    tasks: list[Record],
    causes: list[Record],
) -> Panel:
    verdict = verdicts[-1]
    moved = [
        link(
            sides
            | evidence.of_tasks(f"{direction} {number}", f"{words} in {verdict['run_b']}", rows),
            text=f"{counted(len(rows), 'task')} {words}",
        )
        for direction, words in _DIRECTIONS.items()
        if (rows := [row for row in tasks if row["direction"] == direction])
    ]
    findings = [Finding(verdict["sentence"], moved), *_moved_causes(causes)]
    where = verdict["domain"] if verdict["domain"] != ALL_DOMAINS else None
    return Panel(
        f"{verdict['run_b']} against {verdict['run_a']}{f' in {where}' * bool(where)}",
        findings,
        [_chart(verdict, differences, sides, reach)] if verdict["tasks"] else [],
        verdict=verdict["verdict"],
        caveat=verdict["caveats"] or "",
    )


def _moved_causes(rows: list[Record]) -> Iterator[Finding]:
    said = [
        f"{CAUSES[row['cause']].label} {'grew' if row['change'] > 0 else 'shrank'} "
        f"({points(row['change'], '+')} points)"
        for row in rows
        if row["change"]
    ]
    if said:
        yield Finding(f"Among the causes of failure, {listed(said[:_CAUSES_NAMED])}.")


def _chart(verdict: Record, differences: list[Record], sides: Filters, reach: float) -> Estimates:
    rows = {row["measure"]: row for row in differences if row["domain"] == verdict["domain"]}
    estimates = [_difference(name, rows[measure], reach) for measure, name in NAMES.items()]
    row = EstimateRow(
        link(sides, text="B minus A"),
        counted(verdict["tasks"], "task"),
        estimates,
        coverage=percent(rows["gd_mean"]["coverage"] or 0),
    )
    return Estimates(
        ["", *HEADINGS],
        [row],
        is_centred=True,
    )


def _difference(name: str, row: Record, reach: float) -> Estimate:
    if row["difference"] is None:
        return Estimate("-", f"{name}: none")

    def written(value: float) -> str:
        return points(value, "+") if row["measure"] == "success_rate" else f"{value:+z.2f}"

    a, b = (rate(row["measure"], row[side]) for side in "ab")
    ends = "no interval"
    if row["low"] is not None:
        ends = f"95% interval {written(row['low'])} to {written(row['high'])}"
    text = written(row["difference"])
    places = (
        None if row[c] is None else (1 + row[c] / reach) / 2 for c in ("difference", "low", "high")
    )
    return Estimate(text, f"{name}: {a} to {b}, {text}, {ends}", *places)


def _moved_tasks(table: Table, sides: list[Filters]) -> Linked:
    table = tables.cut(table)
    links: list[dict[str, Link]] = []
    for row in table.records():
        domain, task = task_of(row)
        links.append(
            {"task_id": link(sides[row["comparison"] - 1] | {"domain": domain, "task": task})}
        )
    return Linked(table, links)
