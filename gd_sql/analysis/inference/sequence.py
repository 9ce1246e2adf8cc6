"""Drift across tasks: the sequence and its trend test."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gd_sql.analysis.inference.samples import rows_of_arrays
from gd_sql.analysis.notes import left_out, settings_in_words
from gd_sql.analysis.scores import SCORES
from gd_sql.analysis.statistics import trend as spearman
from gd_sql.analysis.statistics.resampling import ALPHA, Floats, Resampling
from gd_sql.analysis.words.phrases import capitalised, counted
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Row, Table

RISES, FALLS = "rises", "falls"
EXPLAINED = "due to the tasks"
NO_TREND = "no clear trend"

_SCORES = ("gd_mean", "omission_rate", "total_drift")
_CURVE_POINTS = 40
_LABELS = [("experiment", "VARCHAR"), ("trial", "BIGINT"), ("score", "VARCHAR")]


class _Tests(NamedTuple):
    """The `controlled` tests first subtract other experiments' mean score on the same task."""

    n: int
    rho: float | None
    p: float | None
    note: str | None
    rho_within: float | None
    controlled_n: int
    controlled_rho: float | None
    controlled_p: float | None
    verdict: str | None


def trend(session: Session) -> Table:
    session.keep("simulation_scores")
    resampling = Resampling(session.resamples, session.seed)
    per_score = ", ".join(
        f"list(coalesce(sims.{score}, 'nan')), "
        f"list(coalesce(round(sims.{score} - task_baselines.{score}, 9), 'nan'))"
        for score in _SCORES
    )
    sequences = rows_of_arrays(
        session,
        "select experiment, trial, list(place), list(text_digest(domain)), "
        f"list(text_digest([domain, task_id])), {per_score} from sequence_simulations as sims "
        "left join task_baselines using (experiment, domain, task_id) "
        "group by experiment, trial order by experiment, trial",
    )
    rows = []
    for experiment, trial, places, *columns in sequences:
        order = np.argsort(places)
        domains, tasks, *values = (column[order] for column in columns)
        domains = np.searchsorted(np.sort(domains), domains)
        for score, *both in zip(_SCORES, values[::2], values[1::2], strict=True):
            raw, controlled = (spearman.trend(v, domains, tasks, resampling) for v in both)
            known = both[0][~np.isnan(both[0])]
            mean = float(known.sum()) / raw.n if raw.n else None
            tests = (*raw, controlled.n, controlled.rho_within, controlled.p)
            summary = (mean, raw.n / len(places), _curve(known))
            rows.append((experiment, trial, score, *summary, *tests, _verdict(raw, controlled)))
    summaries = [("mean", "DOUBLE"), ("coverage", "DOUBLE"), ("curve", "DOUBLE[]")]
    table = Table.of([*_LABELS, *summaries], _Tests, rows).titled(
        f"Trend across tasks ({settings_in_words(session)})",
        "experiment trial score verdict n coverage mean rho_within p controlled_p curve note",
        [
            left_out(session),
            "The correlation is Spearman's, of a simulation's score with its place among those of "
            "its domain. Harder tasks late in a domain also make a trend, so where other "
            "experiments ran the same tasks, the p given the task decides. It tests the score less "
            "theirs.",
        ],
    )
    table = table.headed(
        n="n", coverage="coverage", rho_within="correlation", p="raw p", controlled_p="p given task"
    ).answering(_answer(table.records()))
    most_telling = sorted((row for row in rows if row[2] != "total_drift"), key=_interest)
    return table.briefly(replace(table, rows=most_telling))


def _interest(row: Row) -> tuple[bool, float]:
    """Sorts the clear trends first, and then by p, with the untested rows last."""
    result = _Tests(*row[-len(_Tests._fields) :])
    return result.verdict not in (RISES, FALLS), 2 if result.p is None else result.p


def _curve(values: Floats) -> list[float]:
    """The means of equal stretches of the sequence."""
    points = min(len(values), _CURVE_POINTS)
    stretch = np.arange(len(values)) * points // max(1, len(values))
    return [*(np.bincount(stretch, values) / np.bincount(stretch)).tolist()]


def _verdict(raw: spearman.Trend, controlled: spearman.Trend) -> str | None:
    """The control for the task decides, where other experiments ran at least half of the tasks."""
    if raw.p is None:
        return None
    decisive = controlled if 2 * controlled.n >= raw.n and controlled.n >= 3 else raw
    if decisive.p is not None and decisive.p < ALPHA and decisive.rho_within:
        return RISES if decisive.rho_within > 0 else FALLS
    return EXPLAINED if raw.p < ALPHA else NO_TREND


def _answer(rows: list[Record]) -> str:
    sentences = []
    for score in ("gd_mean", "omission_rate"):
        name = capitalised(SCORES[score])
        verdicts = [row["verdict"] for row in rows if row["score"] == score and row["verdict"]]
        tested, rises, falls = len(verdicts), verdicts.count(RISES), verdicts.count(FALLS)
        if not tested:
            continue
        if not rises + falls:
            sentence = f"{name} shows no clear trend from task to task"
            sentence += f" in {counted(tested, 'sequence')}" if tested > 1 else ""
            sentence += ", once the tasks are allowed for" if EXPLAINED in verdicts else ""
        elif tested == 1:
            sentence = f"{name} {verdicts[0]} from task to task"
        else:
            ways = [f"{way} in {n:,}" for way, n in ((RISES, rises), (FALLS, falls)) if n]
            sentence = f"{name} {' and '.join(ways)} of {tested:,} sequences, which is "
            sentence += "more" if _is_beyond_chance(rises + falls, tested) else "no more"
            sentence += " than chance would give"
        sentences.append(f"{sentence}.")
    return " ".join(sentences) or "No sequence has enough scores that differ to test for a trend."


def _is_beyond_chance(found: int, tested: int) -> bool:
    """Whether `found` or more of `tested` tests would seldom pass if there were no trend.

    That chance is a binomial tail. Its terms are built up in logarithms, so that none overflows.
    """
    k = np.arange(tested)
    steps = np.log((tested - k) / (k + 1) * ALPHA / (1 - ALPHA))
    chances = np.exp(tested * np.log(1 - ALPHA) + steps.cumsum())
    return bool(chances[found - 1 :].sum() < ALPHA)


def sequence_steps(session: Session) -> Table:
    session.keep("step_tallies", "simulation_scores")
    return session.table(
        "select * exclude (simulation_key) from gd_sequence order by experiment, trial, step"
    ).titled(
        f"Cross-task sequence ({settings_in_words(session)})",
        "experiment trial step domain task_id simulation_id a m n gd rolling_omission_rate",
        [left_out(session)],
    )
