"""How well a score tells failures from successes: AUC, Mann-Whitney and a bootstrap by task."""

from itertools import pairwise
from math import erfc, fsum, sqrt
from typing import NamedTuple

import numpy as np

from gd_sql.analysis.statistics.ratios import TOO_FEW_TASKS, TOO_FEW_VARY
from gd_sql.analysis.statistics.resampling import (
    ALPHA,
    Floats,
    Integers,
    Resampling,
    percentile_interval,
)

# With fewer, the intervals cover less than 90% of the time: see docs/statistics.md.
FEWEST_TASKS_PER_OUTCOME = 6

FAILURES_HIGHER = "failures higher"
SUCCESSES_HIGHER = "worse than chance"
BELOW_FLAG, ABOVE_FLAG, SAME_AS_FLAG = "worse", "better", "the same"
UNCLEAR = "not clear"


class Cells(NamedTuple):
    """Simulations counted by task and score, so that the work does not grow with the trials.

    `task` is a number for each task. `value` is NaN for simulations that have no score.
    `is_flagged` is the trivial flag, as 0 or 1.
    """

    task: Integers
    value: Floats
    is_flagged: Floats
    failures: Floats
    successes: Floats


class Separation(NamedTuple):
    """`difference` is auc less baseline_auc, which is the trivial flag's."""

    failures: int
    successes: int
    tasks: int
    coverage: float | None
    failure_mean: float | None
    success_mean: float | None
    auc: float | None = None
    auc_low: float | None = None
    auc_high: float | None = None
    baseline_auc: float | None = None
    p: float | None = None
    p_uncorrected: float | None = None
    note: str | None = None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None
    verdict: str | None = None
    against_flag: str | None = None


class _Ranking:
    """The cells in rising order of one score."""

    def __init__(self, value: Floats, task: Integers, failures: Floats, successes: Floats) -> None:
        order = np.argsort(value, kind="stable")
        self.task, self.failures, self.successes = task[order], failures[order], successes[order]
        is_new = np.concatenate(([True], value[order][1:] != value[order][:-1]))
        self.starts, self.tie = np.flatnonzero(is_new), np.cumsum(is_new) - 1
        self.tied_failures = np.add.reduceat(self.failures, self.starts)
        self.tied_successes = np.add.reduceat(self.successes, self.starts)
        self.auc = float(_auc(self.tied_failures, self.tied_successes))

    def resampled_auc(self, counts: Floats) -> Floats:
        outcomes = np.stack([self.failures, self.successes])
        bounds = [*self.starts, len(self.task)]
        weights = counts.T[self.task]
        tied = [outcomes[:, a:b] @ weights[a:b] for a, b in pairwise(bounds)]
        return _auc(*np.stack(tied, axis=1))

    def pulls(self) -> Floats:
        """How far each task pulls the AUC up. Their squares sum to its variance."""
        pulls = np.zeros(len(self.task))
        for sign, own, others in (
            (1, self.failures, self.tied_successes),
            (-1, self.successes, self.tied_failures),
        ):
            beaten = (_below(others) / others.sum())[self.tie]
            share = own / own.sum()
            pulls += sign * share * (beaten - share @ beaten)
        return np.bincount(self.task, pulls).astype(np.float64)


def separation(cells: Cells, resampling: Resampling | None) -> Separation:
    """With no `resampling` there is no interval."""
    everyone = float(cells.failures.sum() + cells.successes.sum())
    known = ~np.isnan(cells.value)
    task_ids = np.unique(cells.task[known])
    task = np.searchsorted(task_ids, cells.task[known])
    value, is_flagged, failures, successes = (column[known] for column in cells[1:])
    n_failures, n_successes = float(failures.sum()), float(successes.sum())
    result = Separation(
        int(n_failures),
        int(n_successes),
        len(task_ids),
        (n_failures + n_successes) / everyone if everyone else None,
        fsum(value * failures) / n_failures if n_failures else None,
        fsum(value * successes) / n_successes if n_successes else None,
    )
    if not n_failures or not n_successes:
        absent = "failure" if n_successes else "success" if n_failures else "simulation"
        return result._replace(note=f"no {absent} has this score")

    score, flag = (_Ranking(v, task, failures, successes) for v in (value, is_flagged))
    difference = round(score.auc - flag.auc, 12) + 0.0
    result = result._replace(auc=score.auc, baseline_auc=flag.auc, difference=difference)
    if len(score.starts) == 1:
        return result._replace(note="all scores are tied: no test or interval")

    tie_sizes = score.tied_failures + score.tied_successes
    p, p_uncorrected = _mann_whitney(score.auc, n_failures, n_successes, tie_sizes)
    result = result._replace(p=p, p_uncorrected=p_uncorrected)
    fewest = min(int(np.count_nonzero(np.bincount(task, n))) for n in (failures, successes))
    has_enough_tasks = fewest >= FEWEST_TASKS_PER_OUTCOME
    if resampling and has_enough_tasks:
        result = _with_intervals(result, score, flag, fewest, resampling)
    elif resampling:
        result = result._replace(note=TOO_FEW_TASKS)
    # The test takes trials as independent, so it is not believed on a handful of tasks.
    spans_chance = result.auc_low is not None and result.auc_low <= 0.5 <= (result.auc_high or 0)
    if p >= ALPHA or spans_chance or not has_enough_tasks:
        return result._replace(verdict=UNCLEAR)
    return result._replace(verdict=FAILURES_HIGHER if score.auc > 0.5 else SUCCESSES_HIGHER)


def _with_intervals(
    result: Separation, score: _Ranking, flag: _Ranking, fewest: int, resampling: Resampling
) -> Separation:
    """An interval needs a standard error at least as large as the shift from one more tie in the
    rarer outcome. Below that, a kind of task that the sample happens to lack would outweigh it.
    """
    pulls = score.pulls()
    error, gap_error = np.linalg.norm(pulls), np.linalg.norm(pulls - flag.pulls())
    has_interval, has_gap_interval = error >= 0.5 / fewest, gap_error >= 0.5 / fewest
    is_same = not result.difference and gap_error < 1e-12
    result = result._replace(against_flag=SAME_AS_FLAG if is_same else None)
    if not has_interval or not (has_gap_interval or is_same):
        subject = " of the difference" if has_interval else ""
        result = result._replace(note=TOO_FEW_VARY + subject)
    if not has_interval and not has_gap_interval:
        return result
    aucs = resampling.estimates(result.tasks, len(score.task), score.resampled_auc)
    if has_interval:
        low, high = percentile_interval(aucs)
        result = result._replace(auc_low=low, auc_high=high)
    if has_gap_interval:
        # The same seed and width draw the same resamples, which pairs the two AUCs.
        flag_aucs = resampling.estimates(result.tasks, len(score.task), flag.resampled_auc)
        low, high = percentile_interval(aucs - flag_aucs)
        words = ABOVE_FLAG if (low or 0) > 0 else BELOW_FLAG if (high or 0) < 0 else UNCLEAR
        result = result._replace(difference_low=low, difference_high=high, against_flag=words)
    return result


def roc_points(cells: Cells) -> tuple[Floats, Floats]:
    """The shares of successes and of failures at or above each score, from the highest down."""
    known = ~np.isnan(cells.value)
    _, rank = np.unique(-cells.value[known], return_inverse=True)
    x, y = (np.bincount(rank + 1, c[known]).cumsum() for c in (cells.successes, cells.failures))
    return x / x[-1], y / y[-1]


def _below(counts: Floats) -> Floats:
    """From the counts at each score, in rising order: how many are lower, with ties as half."""
    return np.asarray(counts.cumsum(axis=0) - counts / 2)


def _auc(failures: Floats, successes: Floats) -> Floats:
    """The AUC, from the counts at each score in rising order. NaN if an outcome is absent."""
    pairs = failures.sum(axis=0) * successes.sum(axis=0)
    return np.asarray((failures * _below(successes)).sum(axis=0) / np.where(pairs, pairs, np.nan))


def _mann_whitney(auc: float, n1: float, n2: float, tie_sizes: Floats) -> tuple[float, float]:
    """The two-sided p with the tie and continuity corrections, and with neither.

    The tests hold this to scipy.stats.mannwhitneyu, which cannot work from counts.
    """
    n = n1 + n2
    distance = abs(auc - 0.5) * n1 * n2
    variance = n1 * n2 * (n + 1) / 12
    tie_share = float((tie_sizes**3 - tie_sizes).sum()) / (n**3 - n)
    corrected = (distance - 0.5) / sqrt(variance * (1 - tie_share))
    return min(1.0, erfc(corrected / sqrt(2))), erfc(distance / sqrt(2 * variance))
