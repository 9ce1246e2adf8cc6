"""The tables of `gd-sql dynamics`: whether drift builds up within a conversation."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gd_sql.analysis.inference import dynamics_words as words
from gd_sql.analysis.inference.samples import GROUP_LABELS, rows_of_arrays
from gd_sql.analysis.notes import left_out, settings_in_words
from gd_sql.analysis.pools import by_domain_unless_told, pooling_note, with_answer_counted_once
from gd_sql.analysis.rules import under_each_rule
from gd_sql.analysis.statistics.ratios import Estimate, ratio_of_sums
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.analysis.statistics.slopes import Sums, controlled_slope, raw_slope
from gd_sql.analysis.words.groups import ALL_DOMAINS
from gd_sql.store.session import Session
from gd_sql.store.table import Row, Table

_PREDICTORS = {
    "snowballing": "is_after_misaligned::double",
    "depth": "turn / 10",
    "context": "log2(prompt_tokens)",
}
_TURN_BANDS = (1, 4, 7, 10, 13, 16, 21, 31)


class _Effect(NamedTuple):
    effect: str
    writes: int
    tasks: int
    raw: float | None
    raw_low: float | None
    raw_high: float | None
    controlled: float | None
    controlled_low: float | None
    controlled_high: float | None
    verdict: str
    note: str | None


class _Recovery(NamedTuple):
    attempted: int
    recovered: int
    tasks: int
    recovery_rate: float | None
    low: float | None
    high: float | None
    note: str | None
    verdict: str


class _Band(NamedTuple):
    first_turn: int
    last_turn: int | None
    writes: int
    misaligned: int
    write_error_rate: float | None
    low: float | None
    high: float | None
    note: str | None


def dynamics(session: Session) -> Table:
    resampling = Resampling(session.resamples, session.seed)

    def build() -> Table:
        rows: list[Row] = []
        for group, *sums_of_each in _sums(session):
            for effect, sums in zip(_PREDICTORS, sums_of_each, strict=True):
                rows.append((*group, *_effect(effect, sums, resampling)))
        return Table.of(GROUP_LABELS, _Effect, rows)

    table = _pooled_under_each_rule(session, build)
    table = table.titled(
        f"Change in the chance that a write is misaligned ({settings_in_words(session, 'actor')})",
        "group_name domain rule effect verdict writes raw raw_low raw_high controlled "
        "controlled_low controlled_high note",
        [words.MEANINGS, words.CONTROLS, *table.notes],
    )
    ends = {f"{kind}_{end}": end for kind in ("raw", "controlled") for end in ("low", "high")}
    table = table.headed(**ends).answering(words.about_effects(session, table))
    rows = words.most_telling(table)
    notes = ["A single domain is listed only where it has a verdict."] * (
        len(rows) < len(table.rows)
    )
    return table.briefly(replace(table, rows=rows, notes=notes + table.notes))


def _pooled_under_each_rule(session: Session, build: Callable[[], Table]) -> Table:
    with by_domain_unless_told(session):
        table = under_each_rule(session, build)
        rows = sorted(table.rows, key=lambda row: row[1] != ALL_DOMAINS)
        return replace(table, rows=rows, notes=[left_out(session), pooling_note(session)])


def _sums(session: Session) -> list[tuple[Row, Sums, Sums, Sums]]:
    """For each group and domain, the sums that a slope needs, once for each of _PREDICTORS."""
    session.keep("simulation_status", "write_matches")
    terms = [
        f"count({x})::double as n_{e}, fsum({x}) as x_{e}, "
        f"count({x}) filter (where is_misaligned)::double as y_{e}, fsum(({x}) * ({x})) as xx_{e}, "
        f"fsum({x}) filter (where is_misaligned) as xy_{e}"
        for e, x in _PREDICTORS.items()
    ]
    lists = [
        f"list(coalesce({t}_{e}, 0))" for e in _PREDICTORS for t in ["n", "x", "y", "xx", "xy"]
    ]
    found = rows_of_arrays(
        session,
        f"""
        with sums as (
            select group_name, domain, task_key, write_number, experiment, {", ".join(terms)}
            from write_dynamics where not is_earlier_copy
            group by all
        ),
        labelled as (
            select
                * exclude (domain),
                unnest(if(
                    count(distinct domain) over (partition by group_name) > 1,
                    [domain, '{ALL_DOMAINS}'],
                    [domain]
                )) as domain
            from sums
        )
        select
            group_name, domain, list(text_digest(task_key)),
            list(hash(text_digest(task_key), write_number)), list(text_digest(experiment)),
            {", ".join(lists)}
        from labelled group by all order by group_name, domain
        """,
    )
    groups = []
    for label, domain, *columns in found:
        first, second, third = (Sums(*columns[:3], *columns[i : i + 5]) for i in (3, 8, 13))
        groups.append(((label, domain), first, second, third))
    return groups


def _effect(effect: str, sums: Sums, resampling: Resampling) -> _Effect:
    sums = sums.where(sums.writes > 0)
    raw = controlled = Estimate(note=words.EFFECTS[effect].no_data)
    if len(sums.writes):
        raw = raw_slope(sums, resampling)
        controlled = controlled_slope(sums, resampling, is_lagged=effect == "snowballing")
    return _Effect(
        effect,
        int(sums.writes.sum()),
        len(np.unique(sums.task)),
        *raw[:3],
        *controlled[:3],
        words.verdict(raw, controlled),
        controlled.note or raw.note,
    )


def recovery(session: Session) -> Table:
    with by_domain_unless_told(session):
        return _recovery(session)


@with_answer_counted_once
def _recovery(session: Session) -> Table:
    resampling = Resampling(session.resamples, session.seed)

    def build() -> Table:
        session.keep("simulation_status", "nearest_gold")
        rows = []
        for *group, recovered, attempted in _by_task(session, "recoveries", "is_recovered"):
            counts = (int(attempted.sum()), int(recovered.sum()), len(attempted))
            rate = ratio_of_sums(recovered, attempted, resampling)
            rows.append((*group, *counts, *rate, words.recovery_verdict(rate)))
        return Table.of(GROUP_LABELS, _Recovery, rows)

    table = _pooled_under_each_rule(session, build)
    table = table.titled(
        "Recovery, the gold writes that are made after a misaligned or rejected attempt",
        "group_name domain rule attempted recovered recovery_rate low high verdict note",
        table.notes,
    )
    table = table.headed(attempted="failed at first", recovered="made later")
    return table.answering(words.about_recovery(session, table))


def error_by_turn(session: Session) -> Table:
    resampling = Resampling(session.resamples, session.seed)
    last_turns = {first: after - 1 for first, after in pairwise(_TURN_BANDS)}
    band = f"list_max(list_filter({list(_TURN_BANDS)}, lambda first: first <= greatest(turn, 1)))"

    def build() -> Table:
        session.keep("simulation_status", "write_matches")
        rows = []
        for *group, first, wrong, writes in _by_task(
            session, "write_dynamics", "is_misaligned", band
        ):
            counts = (first, last_turns.get(first), int(writes.sum()), int(wrong.sum()))
            rows.append((*group, *counts, *ratio_of_sums(wrong, writes, resampling)))
        return Table.of(GROUP_LABELS, _Band, rows)

    table = _pooled_under_each_rule(session, build)
    return table.titled(
        "Misaligned writes by the turn in which they were made",
        notes=[words.RAW_BY_TURN, *table.notes],
    )


def _by_task(session: Session, view: str, condition: str, *split_by: str) -> Iterator[Row]:
    """For each group and domain: how many rows of each task meet the condition, and of how many."""
    splits = "".join(f"{split} as split_{i}, " for i, split in enumerate(split_by))
    return rows_of_arrays(
        session,
        f"""
        with tasks as (
            select
                group_name, domain, {splits} task_key,
                count(*) filter (where {condition}) as part, count(*) as whole
            from {view} where not is_earlier_copy
            group by all
        )
        select * exclude (task_key, part, whole), list(part), list(whole)
        from tasks group by all order by all
        """,
    )
