"""Pieces that several analyses use."""

from collections.abc import Callable
from dataclasses import replace

from gd_sql.analysis.words.glossary import plain
from gd_sql.analysis.words.phrases import listed
from gd_sql.store.runs import lacking_facts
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
    """The sentences that go with every average."""
    session.keep("simulation_status")
    rows = session.rows(
        "select unscored_reason, is_earlier_copy, count(*) from simulation_status "
        "group by all order by all"
    )
    counts: dict[str | None, int] = {reason: n for reason, is_copy, n in rows if not is_copy}
    total, scored = sum(counts.values()), counts.pop(None, 0)
    sentences = [f"Scored {scored:,} of {counted(total, 'simulation')}."]
    if counts:
        reasons = (f"{plain('unscored_reason', str(r))} ({n:,})" for r, n in counts.items())
        sentences.append(f"Left out of the drift scores: {', '.join(reasons)}.")
    if copies := sum(n for _, is_copy, n in rows if is_copy):
        sentences.append(copies_dropped(copies))
    if with_advice and "unknown_tool_type" in counts:
        sentences.append(how_to_type_tools(session))
    if session.excluded_tasks:
        sentences.append(f"Excluded tasks: {', '.join(session.excluded_tasks)}.")
    if session.excluded_causes:
        sentences.append(_excluded_causes(session))
    if lacking := lacking_facts(session.connection):
        sentences.append(lacking)
    unplaced = [run.experiment for run in session.runs if run.domain is None]
    if with_advice and len(unplaced) > len(set(unplaced)):
        sentences.append(
            "Runs that name no domain are taken to share one within their experiment. "
            "If they do not, use `gd-sql rename RUN --domain NAME`."
        )
    return " ".join(sentences)


def copies_dropped(copies: int) -> str:
    return (
        f"A conversation that several pooled runs hold counts once: {copies:,} earlier "
        f"{'copy was' if copies == 1 else 'copies were'} dropped."
    )


def _excluded_causes(session: Session) -> str:
    counts = dict(
        session.rows(
            "select cause, count(*) from excluded_failures "
            "semi join simulations using (simulation_key) group by cause"
        )
    )
    each = (
        f'{counted(counts.get(cause, 0), "failure")} with the cause "{plain("cause", cause)}"'
        for cause in dict.fromkeys(session.excluded_causes)
    )
    return f"Excluded: {listed(each)}."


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
