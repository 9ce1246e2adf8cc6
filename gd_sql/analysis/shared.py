"""Pieces that several analyses use."""

from collections.abc import Callable
from dataclasses import replace

from gd_sql.store.session import Session
from gd_sql.store.table import Table

POOLED = "all runs"


def under_each_rule(session: Session, build: Callable[[], Table]) -> Table:
    """Stack a table's rows under each rule. Its first two columns are the group and the domain."""
    rows = []
    for rule in session.rules:
        with session.using(rule=rule):
            table = build()
        rows += [(*row[:2], rule, *row[2:]) for row in table.rows]
    rows.sort(key=lambda row: (row[0] != POOLED, row[1] or "", row[0]))
    return replace(
        table,
        columns=(*table.columns[:2], "rule", *table.columns[2:]),
        types=(*table.types[:2], "VARCHAR", *table.types[2:]),
        rows=rows,
    )


def scores_under_each_rule(session: Session, sql: str) -> Table:
    def build() -> Table:
        session.keep("simulation_scores")
        return session.table(sql)

    return under_each_rule(session, build)


def left_out(session: Session, *, with_advice: bool = True) -> str:
    """The sentence that goes with every average."""
    session.keep("simulation_status")
    counts: dict[str | None, int] = dict(
        session.rows(
            "select unscored_reason, count(*) from simulation_status group by 1 order by 1"
        )
    )
    total, scored = sum(counts.values()), counts.pop(None, 0)
    sentence = f"Scored {scored:,} of {counted(total, 'simulation')}."
    if counts:
        reasons = ", ".join(f"{number:,} {reason}" for reason, number in counts.items())
        sentence += f" Left out of the drift scores: {reasons}."
    if with_advice and "unknown_tool_type" in counts:
        sentence += " " + how_to_type_tools(session)
    if session.excluded_tasks:
        sentence += f" Excluded tasks: {', '.join(session.excluded_tasks)}."
    unplaced = [run.experiment for run in session.runs if run.domain is None]
    if with_advice and len(unplaced) > len(set(unplaced)):
        sentence += (
            " Runs that name no domain are taken to share one within their experiment. "
            "If they do not, use `gd-sql rename RUN --domain NAME`."
        )
    return sentence


def how_to_type_tools(session: Session) -> str:
    tools = session.rows(
        "select distinct unnest(string_split(unknown_tools, ', ')) "
        "from simulation_status order by 1"
    )
    names = ", ".join(tool for (tool,) in tools[:8]) + (", ..." if len(tools) > 8 else "")
    return (
        f"To type {names}: run `gd-sql tools --unknown tools.csv`, fill in tool_type, "
        "then run `gd-sql tools --load tools.csv`."
    )


def settings_in_words(session: Session, *names: str) -> str:
    names = names or ("rule", "basis", "window", "actor")
    return ", ".join(f"{name} {session.settings[name]}" for name in names)


def pool_name(session: Session, group: str, domain: str | None) -> str:
    """What a row of an analysis by domain is about."""
    runs = [run for run in session.runs if run.domain == domain and run.simulations]
    size = sum(domain is not None or run.experiment == group for run in runs)
    return (domain or f"{group} (no domain)") + (f", {size:,} runs pooled" if size > 1 else "")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
