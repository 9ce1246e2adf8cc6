"""Each measure's paired difference, for every comparison and domain."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from gd_sql.analysis.comparison.measures import DIRECTIONS
from gd_sql.analysis.comparison.sides import Pair
from gd_sql.analysis.rules import OTHER_RULE
from gd_sql.analysis.statistics.paired import holm, paired_difference
from gd_sql.analysis.statistics.resampling import ALPHA, Floats, Resampling
from gd_sql.analysis.words.groups import ALL_DOMAINS
from gd_sql.store.session import Session
from gd_sql.store.table import Record

_NUMBERS = [f"{name}_{side}" for name in (*DIRECTIONS, "rewarded") for side in "ab"]
# A difference of this size depends on the rule if the other rule leaves less than half of it.
_NOTABLE = 0.05


class SharedTasks(NamedTuple):
    """The tasks that both sides of a comparison ran in a domain, by column of compared_tasks."""

    comparison: int
    domain: str | None
    columns: dict[str, Floats]


def shared_tasks(session: Session, comparisons: int) -> list[SharedTasks]:
    """The shared tasks of each comparison, with one entry for each domain.

    Unless a comparison has exactly one domain, a last entry holds all its tasks, as ALL_DOMAINS.
    """
    session.keep("simulation_scores")
    rows = session.rows(
        f"select comparison, domain, {', '.join(_NUMBERS)} from compared_tasks "
        "where simulations_a > 0 and simulations_b > 0 order by comparison, domain, task_id"
    )
    by_comparison = {number: list(own) for number, own in groupby(rows, lambda row: row[0])}
    found = []
    for number in range(1, comparisons + 1):
        own = by_comparison.get(number, [])
        domains = {domain: list(tasks) for domain, tasks in groupby(own, lambda row: row[1])}
        if len(domains) != 1:
            domains[ALL_DOMAINS] = own
        for domain, tasks in domains.items():
            values = np.array([task[2:] for task in tasks], np.float64).reshape(-1, len(_NUMBERS))
            found.append(SharedTasks(number, domain, dict(zip(_NUMBERS, values.T, strict=True))))
    return found


def differences(session: Session, pairs: Sequence[Pair], shared: list[SharedTasks]) -> list[Record]:
    """One record per comparison, domain and measure, which also says what the other rule finds."""
    resampling = Resampling(session.resamples, session.seed)
    rows = _tested(shared, list(DIRECTIONS), resampling)
    with session.using(rule=OTHER_RULE[session.settings["rule"]]):
        drifts = [measure for measure in DIRECTIONS if measure != "success_rate"]
        others = _tested(shared_tasks(session, len(pairs)), drifts, resampling)
    for key, row in rows.items():
        other = others.get(key, row)
        a, b = pairs[row["comparison"] - 1]
        row |= {f"other_rule_{name}": other[name] for name in ("a", "b", "difference", "change")}
        row |= {"run_a": a.name, "run_b": b.name, "depends_on_rule": _disagree(row, other)}
    return list(rows.values())


def _tested(
    shared: list[SharedTasks], measures: list[str], resampling: Resampling
) -> dict[tuple[Any, ...], Record]:
    """The paired tests, by comparison, domain and measure.

    Holm's correction runs over a family: the comparisons of one measure in one domain.
    """
    rows = {}
    families: dict[tuple[str | None, str], list[Record]] = {}
    for comparison, domain, columns in shared:
        for measure in measures:
            a, b = columns[f"{measure}_a"], columns[f"{measure}_b"]
            row: Record = paired_difference(a, b, resampling)._asdict()
            row |= {"comparison": comparison, "domain": domain, "measure": measure}
            row["coverage"] = row["tasks"] / len(a) if len(a) else None
            rows[comparison, domain, measure] = row
            families.setdefault((domain, measure), []).append(row)
    for (_, measure), family in families.items():
        tests = sum(row["p"] is not None for row in family)
        for row, p in zip(family, holm([row["p"] for row in family]), strict=True):
            row |= {"p_holm": p, "tests": tests, "change": None}
            if p is not None and p < ALPHA:
                row["change"] = "better" if DIRECTIONS[measure] * row["difference"] > 0 else "worse"
    return rows


def _disagree(row: Record, other: Record) -> bool:
    if row["change"] != other["change"]:
        return True
    if row["low"] is None or other["low"] is None:
        return False
    smaller, larger = sorted((row["difference"], other["difference"]), key=abs)
    return bool(abs(larger) >= _NOTABLE and smaller / larger < 0.5)
