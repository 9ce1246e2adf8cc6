"""The tools and arguments to look at first."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from gd_sql.analysis import build_table
from gd_sql.analysis.pools import pool_name
from gd_sql.analysis.words.causes import MISTAKES
from gd_sql.analysis.words.groups import NO_DOMAIN, group_of
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.present.report import tables
from gd_sql.present.report.content import Bar, Bars, Finding, Link, Panel, Section, Segment
from gd_sql.present.report.evidence import Evidence, Filters, argument_of, link, reading
from gd_sql.present.report.sections.ranking import MAX_PANELS, more_panels
from gd_sql.store.session import Session
from gd_sql.store.table import Record

_BARS = 5
_OUTCOMES = {
    "failures_affected": ("failed", "failure"),
    "successes_affected": ("passed", "success"),
}


def hot_spots(session: Session, evidence: Evidence) -> Section:
    by = session.settings["by"]
    tools, arguments = build_table(session, "tool_hotspots"), build_table(session, "arguments")
    pools: dict[tuple[str, str | None], tuple[list[Record], list[Record]]] = {}
    for place, table in enumerate((tools, arguments)):
        for row in table.records():
            pools.setdefault(group_of(row), ([], []))[place].append(row)
    panels = [
        Panel(
            pool_name(session, group, domain)
            if by == "domain"
            else f"{group}, {domain or NO_DOMAIN}",
            charts=[
                *_tool_bars(tool_rows, evidence, by),
                *_argument_bars(argument_rows, evidence, by),
            ],
        )
        for (group, domain), (tool_rows, argument_rows) in list(pools.items())[:MAX_PANELS]
    ]
    everywhere = evidence.of_all(by)
    findings = [
        Finding(tools.answer, list(_worst_tool(tools.records(), everywhere))),
        Finding(arguments.answer, list(_worst_argument(arguments.records(), everywhere))),
        *more_panels(len(pools)),
    ]
    arguments = replace(arguments, shown=(*arguments.shown, "simulations"))
    outcomes: dict[str, Filters] = {
        c: {"outcome": outcome} for c, (_, outcome) in _OUTCOMES.items()
    }
    numbers = [
        tables.linked(tools.answering(""), evidence, by, outcomes),
        tables.linked(arguments.answering(""), evidence, by, {"simulations": {}}),
    ]
    return Section(
        "hot-spots",
        "Which tools go wrong?",
        "Of the misaligned writes, rejected ones changed nothing, harmless ones differ from the "
        "gold in a way that the database ignores, and harmful ones reached the database.",
        findings,
        panels,
        tables=[linked for linked in numbers if linked.table.rows],
        figures={"hotspots": "Misaligned writes and omitted gold writes, by tool."},
    )


def _worst_tool(rows: list[Record], everywhere: Filters) -> Iterator[Link]:
    totals: Counter[str] = Counter()
    for row in sorted(rows, key=lambda row: row["tool"]):
        totals[row["tool"]] += row["failures_affected"]
    for tool, failures in totals.most_common(1):
        yield from reading(everywhere | {"tool": tool, "outcome": "failure"}, failures, "failure")


def _worst_argument(rows: list[Record], everywhere: Filters) -> Iterator[Link]:
    mistakes: Counter[str] = Counter()
    simulations: Counter[str] = Counter()
    for row in rows:
        name = argument_of(row["tool"], row["argument"])
        mistakes[name] += sum(row[mistake] for mistake in MISTAKES)
        simulations[name] += row["simulations"]
    for name, _ in (+mistakes).most_common(1):
        yield from reading(everywhere | {"argument": name}, simulations[name])


def _first(rows: list[Record], noun: str) -> str:
    return f"The first {_BARS} of {counted(len(rows), noun)}." if len(rows) > _BARS else ""


def _split(row: Record, words: dict[str, str]) -> str:
    return listed(words[column].format(f"{row[column]:,}") for column in words if row[column])


def _tool_bars(rows: list[Record], evidence: Evidence, by: str) -> Iterator[Bars]:
    longest = max((sum(row[column] for column in _OUTCOMES) for row in rows), default=0)
    bars = []
    for row in rows[:_BARS] if longest else ():
        filters = evidence.of_row(by, row)
        segments = [
            Segment(
                kind,
                n / longest,
                link(filters | {"outcome": outcome}, n, f"{n:,} {kind}"),
                f"{n:,}" * (n > 0.08 * longest),
            )
            for column, (kind, outcome) in _OUTCOMES.items()
            if (n := row[column])
        ]
        total = sum(row[column] for column in _OUTCOMES)
        omitted = row["failure_omitted"] + row["success_omitted"]
        harms = _split(row, {harm: f"{{}} {harm}" for harm in ("harmful", "harmless", "rejected")})
        note = f"{omitted:,} omitted, {row['misaligned']:,} misaligned{f' ({harms})' * bool(harms)}"
        value = link(filters | {"outcome": ["success", "failure"]}, total, f"{total:,}")
        bars.append(Bar(row["tool"], value, segments, note))
    keys = [(kind, f"that {kind}") for kind, _ in _OUTCOMES.values()]
    if bars:
        yield Bars("Conversations in which a tool goes wrong", bars, keys, _first(rows, "tool"))


def _argument_bars(rows: list[Record], evidence: Evidence, by: str) -> Iterator[Bars]:
    longest = max((row["simulations"] for row in rows), default=0)
    words = {mistake: f"{said} in {{}}" for mistake, said in MISTAKES.items()}
    words["order_or_harmless"] = "differed only in order or harmlessly in {}"
    bars = []
    for row in sorted(rows[:_BARS], key=lambda row: -row["simulations"]):
        name, size = argument_of(row["tool"], row["argument"]), row["simulations"]
        target = link(evidence.of_row(by, row), size, f"{name}: {counted(size, 'conversation')}")
        note = f"Of {counted(row['wrong_writes'], 'write')}, the agent {_split(row, words)}"
        segment = Segment("argument", size / longest, target)
        bars.append(Bar(name, target._replace(text=f"{size:,}"), [segment], note))
    if bars:
        yield Bars("Conversations with a wrong argument", bars, note=_first(rows, "argument"))
