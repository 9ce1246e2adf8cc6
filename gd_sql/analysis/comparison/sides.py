"""What is compared with what: the sides that the user names, or a default baseline."""

import re
from collections.abc import Sequence
from datetime import datetime
from statistics import median
from typing import NamedTuple

from gd_sql.errors import QueryError
from gd_sql.store.quoting import literal
from gd_sql.store.runs import Run, matching
from gd_sql.store.session import Session

_EARLY_WORDS = {"before", "baseline", "base", "old", "original", "control"}
_LATE_WORDS = {"after", "fixed", "fix", "new", "candidate", "patched"}


class Side(NamedTuple):
    name: str
    runs: list[Run]


class Pair(NamedTuple):
    """`a` is the baseline, and `b` the candidate."""

    a: Side
    b: Side


def named_side(runs: list[Run], name: str) -> Side:
    """The runs that a name stands for: a run, an experiment or a model.

    A model's name leaves out its runs in solo mode or shown the gold, unless it has no others.
    Those are named with their mode, as in "MODEL (solo)".
    """
    fields = ("experiment", "run_name", "run_id")
    # A model that shares its name with a run or an experiment gives way to it.
    if not any(getattr(run, field) == name for run in runs for field in fields):
        of_mode = [run for run in runs if run.group("model") == name]
        if of_model := of_mode or [run for run in runs if run.agent_model == name]:
            return Side(name, of_model)
    return Side(name, matching(runs, [name], "run or experiment", *fields))


def pairs_with(baseline: Side, candidates: Sequence[Side]) -> list[Pair]:
    for candidate in candidates:
        if both := set(baseline.runs) & set(candidate.runs):
            raise QueryError(f"The run {min(both).run_name} is on both sides of the comparison.")
    return [Pair(baseline, candidate) for candidate in candidates]


def default_pairs(session: Session, baseline: str | None = None) -> list[Pair]:
    """In each domain, every other group against one baseline.

    That is `baseline` where it has runs. Elsewhere it is the group whose name says so, such as
    `before`, or else the earliest that is fit to be one.
    """
    chosen = set(named_side(session.runs, baseline).runs) if baseline is not None else set()
    runs = [run for run in session.runs if run.simulations]
    labels = _labels(runs, session.settings["by"])
    facts = _facts(session)
    domains: dict[str | None, list[Run]] = {}
    for run in runs:
        domains.setdefault(run.domain, []).append(run)
    pairs = []
    for domain in sorted(domains, key=lambda domain: domain or ""):
        groups: dict[str, list[Run]] = {}
        for run in domains[domain]:
            if run not in chosen:
                groups.setdefault(labels[run], []).append(run)
        sides = _in_order([s for group in groups.items() for s in _by_mode(*group)], facts)
        if baseline is not None and (own := [run for run in domains[domain] if run in chosen]):
            pairs += pairs_with(Side(baseline, own), sides)
        elif domain is not None:  # Runs that name no domain may well be of different ones.
            pairs += pairs_with(sides[0], sides[1:])
    return pairs


def set_sides(session: Session, pairs: Sequence[Pair]) -> None:
    """Fill compared_sides, from which the compared_* views read these pairs.

    A candidate's side has its pair's number, from 1. Baselines are numbered from 0 downwards, and
    one that several pairs share is listed once.
    """
    baselines: dict[tuple[Run, ...], int] = {}
    sides: list[tuple[int, int | None, Sequence[Run]]] = []
    for number, (a, b) in enumerate(pairs, 1):
        sides.append((number, baselines.setdefault(tuple(a.runs), -len(baselines)), b.runs))
    sides += [(number, None, runs) for runs, number in baselines.items()]
    # A side with no run must still be there, for its baseline's tasks to be found missing.
    rows = [
        f"({side}, {'null' if baseline is None else baseline}, {literal(run_id)})"
        for side, baseline, runs in sides
        for run_id in [run.run_id for run in runs] or [""]
    ]
    session.rows(
        "create or replace temp table compared_sides (side integer, baseline integer, run_id text)"
    )
    if rows:
        session.rows(f"insert into temp.compared_sides values {', '.join(rows)}")


class _Facts(NamedTuple):
    tasks: int
    began_at: datetime


def _facts(session: Session) -> dict[str, _Facts]:
    rows = session.rows(
        """
        select
            run_id, count(distinct task_id),
            coalesce(any_value(created_at), min(started_at), any_value(ingested_at))
        from runs inner join simulations using (run_id)
        group by run_id
        """
    )
    return {run_id: _Facts(*facts) for run_id, *facts in rows}


def _labels(runs: list[Run], by: str) -> dict[Run, str]:
    """Each run's group, or its own name if there would be only one group."""
    # A domain's pool has nothing to be compared with, so its experiments are.
    labels = {run: run.group("experiment" if by == "domain" else by) for run in runs}
    if len(set(labels.values())) == 1:
        return {run: run.run_name for run in runs}
    return labels


def _by_mode(name: str, runs: list[Run]) -> list[Side]:
    """Runs in solo mode or shown the gold are split from the rest, as on the leaderboard."""
    modes: dict[str, list[Run]] = {}
    for run in runs:
        modes.setdefault(run.mode_suffix, []).append(run)
    return [Side(name + mode if len(modes) > 1 else name, own) for mode, own in modes.items()]


def _in_order(sides: list[Side], facts: dict[str, _Facts]) -> list[Side]:
    """The sides, with the one that is most fit to be the baseline first.

    A word such as `before` or `after` in a name counts most. Then sides go last that were shown the
    gold, have under half the usual tasks, or ran solo. Otherwise the earliest comes first.
    """
    if not sides:
        return []
    words = {side.name: set(re.findall("[a-z]+", side.name.lower())) for side in sides}
    common = set.intersection(*words.values())
    sizes = {side.name: sum(facts[run.run_id].tasks for run in side.runs) for side in sides}
    usual_size = median(sizes.values())

    def order(side: Side) -> tuple[object, ...]:
        own = words[side.name] - common
        return (
            bool(own & _LATE_WORDS) - bool(own & _EARLY_WORDS),
            any(run.was_shown_gold for run in side.runs),
            2 * sizes[side.name] < usual_size,
            any(run.is_solo for run in side.runs),
            min(facts[run.run_id].began_at for run in side.runs),
            side.name,
        )

    return sorted(sides, key=order)
