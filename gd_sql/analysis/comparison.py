"""Comparing two runs or experiments, paired by task."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gd_sql.analysis.shared import counted, left_out, settings_in_words
from gd_sql.analysis.statistics.paired import Difference, paired_difference
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.errors import QueryError
from gd_sql.store.quoting import literal_list
from gd_sql.store.runs import Run, matching
from gd_sql.store.session import Session
from gd_sql.store.table import Table

Side = tuple[str, list[Run]]

ALL_DOMAINS = "all domains"
_MEASURES = ("success_rate", "gd_mean", "omission_rate", "total_drift")
_MOVERS = 10
_LABELS = [("domain", "VARCHAR"), ("measure", "VARCHAR"), ("coverage", "DOUBLE")]


class Comparison(NamedTuple):
    differences: Table
    tools: Table
    tasks: Table


def compare_named(session: Session, a: str, b: str) -> Comparison:
    """Compare by name in a fresh session, without scoring the runs that are on neither side."""
    fields = ("experiment", "run_name", "run_id")
    runs_a, runs_b = (matching(session.runs, [n], "run or experiment", *fields) for n in (a, b))
    if both := set(runs_a) & set(runs_b):
        raise QueryError(f"The run {min(both).run_name} is on both sides of the comparison.")
    session.narrow(runs_a + runs_b)
    return compare(session, (a, runs_a), (b, runs_b))


def compare(session: Session, side_a: Side, side_b: Side) -> Comparison:
    for variable, (_, runs) in (("gd_a", side_a), ("gd_b", side_b)):
        session.rows(f"set variable {variable} = {literal_list(run.run_id for run in runs)}")
    session.keep("simulation_scores")
    table = session.table("from compared_tasks order by domain, task_id")
    tasks = table.records()
    shared = [task for task in tasks if task["simulations_a"] and task["simulations_b"]]
    differences = _differences(shared, Resampling(session.resamples, session.seed)).titled(
        f"B ({side_b[0]}) minus A ({side_a[0]}), paired by task ({settings_in_words(session)})",
        "domain measure tasks coverage a b difference low high p note",
        [
            *_notices(tasks, shared),
            left_out(session),
            "Each task weighs the same. coverage is the share of the shared tasks that have the "
            "measure on both sides. Intervals are 95%, and p comes from swapping tasks' sides.",
        ],
    )
    tools = session.table(
        "from compared_tools where change != 0 order by abs(change) desc, domain, tool limit ?",
        [_MOVERS],
    ).titled("Tools that moved most, per simulation")
    moved = sorted(filter(_movement, shared), key=_movement, reverse=True)[:_MOVERS]
    movers = Table(table.columns, table.types, [tuple(task.values()) for task in moved]).titled(
        "Tasks that moved most",
        "domain task_id success_rate_a success_rate_b total_drift_a total_drift_b "
        "is_gold_different",
    )
    return Comparison(differences, tools, movers)


def _movement(task: dict[str, Any]) -> float:
    pairs = [(task[f"{m}_a"], task[f"{m}_b"]) for m in ("success_rate", "total_drift")]
    return round(float(sum(abs(b - a) for a, b in pairs if None not in (a, b))), 12)


def _differences(shared: list[dict[str, Any]], resampling: Resampling) -> Table:
    groups: dict[str | None, list[dict[str, Any]]] = {}
    for task in shared:
        groups.setdefault(task["domain"], []).append(task)
    if len(groups) != 1:
        groups[ALL_DOMAINS] = shared
    rows = []
    for domain, tasks in groups.items():
        for measure in _MEASURES:
            values = [(task[f"{measure}_a"], task[f"{measure}_b"]) for task in tasks]
            pairs = np.array([pair for pair in values if None not in pair]).reshape(-1, 2)
            coverage = len(pairs) / len(tasks) if tasks else None
            difference = paired_difference(pairs[:, 0], pairs[:, 1], resampling)
            rows.append((domain, measure, coverage, *difference))
    return Table.of(_LABELS, Difference, rows)


def _notices(tasks: list[dict[str, Any]], shared: list[dict[str, Any]]) -> list[str]:
    notices = []
    if len(shared) < len(tasks):
        only_a = sum(not task["simulations_b"] for task in tasks)
        notices.append(
            f"Notice: the task sets differ. {counted(len(shared), 'task')} shared and compared, "
            f"{only_a:,} only in A, {len(tasks) - len(shared) - only_a:,} only in B."
        )
    if changed := [task["task_id"] for task in shared if task["is_gold_different"]]:
        notices.append(
            f"Notice: the gold differs in {counted(len(changed), 'task')} ({_some(changed)}). "
            "Each side is scored against its own."
        )
    if any(task["domain"] is None for task in tasks):
        notices.append(
            "Notice: a run names no domain, so its tasks pair only with those of another such run. "
            "Set it with `gd-sql rename RUN --domain NAME`."
        )
    return notices


def _some(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOVERS]) + (", ..." if len(names) > _MOVERS else "")
