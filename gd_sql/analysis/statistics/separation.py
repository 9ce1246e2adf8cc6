"""How well a score tells failures from successes: AUC, Mann-Whitney and a bootstrap by task."""

from math import sqrt
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr

from gd_sql.analysis.statistics.resampling import Floats, Integers, Resampling

_FEW_TASKS = 5
_ALPHA = 0.05


class Cells(NamedTuple):
    """Simulations counted by task and score, so that the work does not grow with the trials.

    `task` numbers the tasks from 0. `value` is NaN for simulations that have no score.
    """

    task: Integers
    value: Floats
    is_flagged: Floats
    failures: Floats
    successes: Floats


class Separation(NamedTuple):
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

    @property
    def is_clear(self) -> bool:
        """Whether the test and, if there is one, the interval both rule out chance."""
        spans_chance = self.auc_low is not None and self.auc_low <= 0.5 <= (self.auc_high or 0)
        return self.p is not None and self.p < _ALPHA and not spans_chance


def separation(cells: Cells, resampling: Resampling | None) -> Separation:
    """With no `resampling` there is no interval."""
    everyone = cells.failures.sum() + cells.successes.sum()
    order = np.argsort(cells.value)[: np.count_nonzero(~np.isnan(cells.value))]
    task_ids, task = np.unique(cells.task[order], return_inverse=True)
    value, is_flagged, failures, successes = (column[order] for column in cells[1:])
    n_failures, n_successes = float(failures.sum()), float(successes.sum())
    result = Separation(
        int(n_failures),
        int(n_successes),
        len(task_ids),
        float((n_failures + n_successes) / everyone) if everyone else None,
        float(value @ failures) / n_failures if n_failures else None,
        float(value @ successes) / n_successes if n_successes else None,
    )
    if not n_failures or not n_successes:
        absent = "failure" if n_successes else "success" if n_failures else "simulation"
        return result._replace(note=f"no {absent} has this score")

    ties = np.unique(value, return_index=True)[1]

    def auc_of(weights: Floats) -> Floats:
        return _auc(
            np.add.reduceat(weights * failures, ties, axis=-1),
            np.add.reduceat(weights * successes, ties, axis=-1),
        )

    auc = float(auc_of(np.ones(len(value))))
    flags = np.stack([1 - is_flagged, is_flagged])
    result = result._replace(auc=auc, baseline_auc=float(_auc(flags @ failures, flags @ successes)))
    if len(ties) == 1:
        return result._replace(note="all scores are tied: no test or interval")

    tie_sizes = np.add.reduceat(failures + successes, ties)
    p, p_uncorrected = _mann_whitney(auc, n_failures, n_successes, tie_sizes)
    result = result._replace(p=p, p_uncorrected=p_uncorrected)
    notes = []
    # Resampling tasks shows little of an outcome's spread if few tasks have that outcome.
    fewest = min(len(np.unique(task[counts > 0])) for counts in (failures, successes))
    if resampling and fewest == 1:
        notes.append("an outcome comes from a single task: no interval")
    elif resampling:
        low, high = resampling.interval(len(task_ids), len(value), lambda w: auc_of(w[:, task]))
        result = result._replace(auc_low=low, auc_high=high)
        if low is None:
            notes.append("no resample has both outcomes: no interval")
        elif fewest < _FEW_TASKS:
            notes.append(f"an outcome has only {fewest} tasks: the interval is too narrow")
    if auc < 0.5:
        notes.insert(0, "worse than chance" + ("" if result.is_clear else ", but not clearly"))
    return result._replace(note="; ".join(notes) or None)


def roc_points(cells: Cells) -> tuple[Floats, Floats]:
    """The shares of successes and of failures at or above each score, from the highest down."""
    known = ~np.isnan(cells.value)
    _, rank = np.unique(-cells.value[known], return_inverse=True)
    x, y = (np.bincount(rank + 1, c[known]).cumsum() for c in (cells.successes, cells.failures))
    return x / x[-1], y / y[-1]


def _auc(failures: Floats, successes: Floats) -> Floats:
    """From the counts at each score, in rising order. NaN where one outcome is absent."""
    beaten = np.cumsum(successes, axis=-1) - successes / 2
    with np.errstate(invalid="ignore"):
        pairs = failures.sum(axis=-1) * successes.sum(axis=-1)
        return np.asarray((failures * beaten).sum(axis=-1) / pairs)


def _mann_whitney(auc: float, n1: float, n2: float, tie_sizes: Floats) -> tuple[float, float]:
    """The two-sided p with the tie and continuity corrections, and with neither.

    The tests hold this to scipy.stats.mannwhitneyu, which cannot work from counts.
    """
    n = n1 + n2
    distance = abs(auc - 0.5) * n1 * n2
    variance = n1 * n2 * (n + 1) / 12
    tie_share = float((tie_sizes**3 - tie_sizes).sum()) / (n**3 - n)
    corrected = (distance - 0.5) / sqrt(variance * (1 - tie_share))
    return min(1.0, 2 * float(ndtr(-corrected))), 2 * float(ndtr(-distance / sqrt(variance)))
