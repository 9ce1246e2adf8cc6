"""The sentences that say what a table rests on: its settings, and what was left out."""

from gd_sql.analysis.words.glossary import plain
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.store.runs import lacking_facts
from gd_sql.store.session import EXCLUDED_FAILURES, Session

HOW_TO_TYPE = (
    "To type {}: run `gd-sql tools --unknown tools.csv`, fill in tool_type, then run "
    "`gd-sql tools --load tools.csv`."
)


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
        sentences.append(_how_to_type_tools(session))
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
    counts: dict[str, int] = dict(
        session.rows(
            f"select cause, count(*) from {EXCLUDED_FAILURES} "
            "semi join simulations using (simulation_key) group by cause"
        )
    )
    each = (
        f'{counted(counts.get(cause, 0), "failure")} with the cause "{plain("cause", cause)}"'
        for cause in dict.fromkeys(session.excluded_causes)
    )
    return f"Excluded: {listed(each)}."


def _how_to_type_tools(session: Session) -> str:
    tools = session.rows(
        "select distinct unnest(string_split(unknown_tools, ', ')) "
        "from simulation_status order by 1"
    )
    names = ", ".join(tool for (tool,) in tools[:8]) + (", ..." if len(tools) > 8 else "")
    return HOW_TO_TYPE.format(names)


def settings_in_words(session: Session, *names: str) -> str:
    names = names or ("rule", "basis", "window", "actor")
    return ", ".join(f"{name} {session.settings[name]}" for name in names)


def unshared_by_exclusion(session: Session) -> str:
    """For an analysis of the tasks that all groups have."""
    if not session.excluded_causes:
        return ""
    return (
        "A task whose trials are all excluded in one group is no longer shared, so other groups' "
        "results on it, successes too, may not count."
    )
