"""Where two sides differ: the tasks, the tools and the causes of failure that moved."""

from collections.abc import Sequence
from dataclasses import replace

from gd_sql.analysis.comparison.sides import Pair
from gd_sql.analysis.words.causes import CAUSES
from gd_sql.analysis.words.phrases import listed, points
from gd_sql.store.session import EXCLUDED_FAILURES, Session
from gd_sql.store.table import Table

_DIRECTIONS = {
    "broken": "broken",
    "fixed": "fixed",
    "more drift": "with more drift only",
    "less drift": "with less drift only",
}
_BRIEF_TASKS = 3
# A scored failure of B's that --exclude-cause left out is a result all the same.
_NOT_EXCLUDED = f"""
    anti join (
        select side, domain as own_domain, task_id as own_task
        from {EXCLUDED_FAILURES}
        inner join simulations using (simulation_key)
        inner join runs on simulations.run_id = runs.run_id
        inner join compared_sides on runs.run_id = compared_sides.run_id
        where cause not in ('infrastructure_error', 'unscored')
    ) on comparison = side and domain is not distinct from own_domain and task_id = own_task
    """


def tasks(session: Session, pairs: Sequence[Pair]) -> Table:
    """Every task that moved: the broken ones, the fixed ones, and then those that only drifted."""
    order = f"comparison, list_position({list(_DIRECTIONS)}, direction), place"
    table = _named(session, pairs, f"from moved_tasks order by {order}").titled(
        "Tasks that moved",
        shown(
            pairs,
            "direction domain task_id success_rate_a success_rate_b total_drift_a total_drift_b",
        ),
    )
    table = table.spanning("success", "success_rate_a success_rate_b")
    table = side_by_side(table.spanning("total drift", "total_drift_a total_drift_b"))
    records = table.records()
    if any(row["is_gold_different"] for row in records):
        table = replace(table, shown=(*table.shown, "is_gold_different"))
        table = table.headed(is_gold_different="gold differs")
    if len(pairs) != 1:
        return table
    totals = {row["direction"]: row["tasks_in_direction"] for row in records}
    said = [f"{total:,} {_DIRECTIONS[direction]}" for direction, total in totals.items()]
    table = replace(table, title=f"Tasks that moved: {', '.join(said) or 'none'}")
    first_two = list(totals)[:2]
    leaders = [
        row
        for row, record in zip(table.rows, records, strict=True)
        if record["place"] <= _BRIEF_TASKS and record["direction"] in first_two
    ]
    if len(leaders) == len(records):
        return table
    note = f"Up to {_BRIEF_TASKS} each way that moved most. `--part tasks` lists them all."
    return table.briefly(replace(table, rows=leaders, notes=[note]))


def tools(session: Session, pairs: Sequence[Pair]) -> Table:
    session.keep("tool_tallies")
    sql = (
        "from compared_tools where change != 0 order by comparison, abs(change) desc, domain, tool"
    )
    table = _named(session, pairs, sql).titled(
        "Tools that moved most, per simulation",
        shown(pairs, "domain tool misaligned_a misaligned_b omitted_a omitted_b change"),
    )
    table = table.spanning("misaligned", "misaligned_a misaligned_b")
    return side_by_side(table.spanning("omitted", "omitted_a omitted_b"))


def causes(session: Session, pairs: Sequence[Pair]) -> Table:
    session.keep("first_signs")
    sql = "from compared_causes order by comparison, abs(change) desc, domain, cause"
    table = _named(session, pairs, sql).titled(
        "Causes of failure on the shared tasks (counted, not tested)",
        shown(pairs, "domain cause failures_a failures_b share_a share_b change"),
    )
    table = table.spanning("failures", "failures_a failures_b")
    table = side_by_side(table.spanning("share of all", "share_a share_b"))
    table = table.headed(failures_a="in A", failures_b="in B")
    if len(pairs) != 1:
        return table
    rows = table.records()
    has_domains = len({row["domain"] for row in rows}) > 1
    sentences = []
    for sign, verb in ((1, "grew"), (-1, "shrank")):
        moved = [
            CAUSES[row["cause"]].label
            + (f" in {row['domain']}" if has_domains and row["domain"] else "")
            + f" ({points(row['change'], '+')} points)"
            for row in rows
            if sign * row["change"] > 0
        ]
        sentences += [f"Causes that {verb}: {listed(moved, 3)}."] if moved else []
    return table.answering(" ".join(sentences))


def missing(session: Session, pairs: Sequence[Pair]) -> Table:
    sql = f"""
        select
            domain,
            task_id,
            case
                when simulations_b = 0 then 'not run'
                when total_drift_b is null then 'not scored'
                else 'no reward'
            end as reason,
            comparison
        from compared_tasks {_NOT_EXCLUDED if session.excluded_causes else ""}
        where total_drift_a is not null
            and (total_drift_b is null or rewarded_a > 0 and rewarded_b = 0)
        order by comparison, domain, try_cast(task_id as bigint), task_id
        """
    return _named(session, pairs, sql).titled(
        "Tasks with a scored result in A but none in B", shown(pairs, "domain task_id reason")
    )


def shown(pairs: Sequence[Pair], columns: str) -> str:
    """The columns to show, after the names of the sides that vary."""
    varies = (len({pair.a.name for pair in pairs}) > 1, len({pair.b.name for pair in pairs}) > 1)
    return "run_a " * varies[0] + "run_b " * any(varies) + columns


def side_by_side(table: Table) -> Table:
    """Under a heading that spans them, two sides' columns need only say which side."""
    sides = {column: column[-1].upper() for column in table.spans}
    return table.headed(run_a="baseline (A)", run_b="candidate (B)", **sides)


def _named(session: Session, pairs: Sequence[Pair], sql: str) -> Table:
    """A query's rows, with the names of their comparison's sides."""
    table = session.table(sql)
    place = table.columns.index("comparison")
    return table.with_columns(
        {"run_a": "VARCHAR", "run_b": "VARCHAR"},
        lambda row: tuple(side.name for side in pairs[row[place] - 1]),
    )
