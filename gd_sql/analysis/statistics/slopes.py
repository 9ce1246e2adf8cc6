"""The slope of a linear probability model, raw or with fixed effects, with a bootstrap by task."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from gd_sql.analysis.statistics.ratios import Estimate, ratio_of_sums
from gd_sql.analysis.statistics.resampling import Floats, Integers, Resampling

NOTHING_TO_COMPARE = "nothing to compare within a task and write number"
SMALL_EXPERIMENTS = "the experiments are too small to control for"

_MOST_SPENT_ON_EXPERIMENTS = 0.1
_NEGLIGIBLE = 1e-9


class Sums(NamedTuple):
    """Writes summed by stratum and experiment. A stratum is a task and the number of a write.

    `task`, `stratum` and `experiment` are ids. `x`, `y`, `xx` and `xy` are sums over the writes,
    where x is the predictor and y is 1 if the write is misaligned.
    """

    task: Integers
    stratum: Integers
    experiment: Integers
    writes: Floats
    x: Floats
    y: Floats
    xx: Floats
    xy: Floats

    def where(self, is_kept: NDArray[np.bool_]) -> "Sums":
        return Sums._make(column[is_kept] for column in self)


def raw_slope(sums: Sums, resampling: Resampling) -> Estimate:
    writes = sums.writes.sum()
    fitted_x, fitted_y = (np.full(len(sums.writes), v.sum() / writes) for v in (sums.x, sums.y))
    return _slope(sums, fitted_x, fitted_y, resampling) or Estimate(
        note="the predictor never varies"
    )


def controlled_slope(sums: Sums, resampling: Resampling, *, is_lagged: bool = False) -> Estimate:
    """With fixed effects for the stratum and for the experiment.

    If x `is_lagged`, being an earlier write's y, the experiments' effects pull the slope down by up
    to the share of the comparisons that they use (Nickell's bias). The high end allows for that.
    """
    stratum = np.unique(sums.stratum, return_inverse=True)[1]
    # A stratum of one write is fitted perfectly, and tells nothing about its experiment either.
    sums = sums.where(np.bincount(stratum, sums.writes)[stratum] > 1)
    if not len(sums.writes):
        return Estimate(note=NOTHING_TO_COMPARE)
    stratum, experiment = (np.unique(ids, return_inverse=True)[1] for ids in sums[1:3])
    x, y = (_fixed_effects(v, sums.writes, stratum, experiment) for v in (sums.x, sums.y))
    estimate = _slope(sums, x, y, resampling)
    if estimate is None:
        return Estimate(note=NOTHING_TO_COMPARE)
    if estimate.high is None:
        return estimate
    spent_on_experiments = experiment.max() / (sums.writes.sum() - stratum.max() - 1)
    if spent_on_experiments > _MOST_SPENT_ON_EXPERIMENTS:
        return Estimate(estimate.value, note=SMALL_EXPERIMENTS)
    return estimate._replace(high=estimate.high + is_lagged * float(spent_on_experiments))


def _slope(
    sums: Sums, fitted_x: Floats, fitted_y: Floats, resampling: Resampling
) -> Estimate | None:
    """The slope, or None if x does not vary once its fitted values are taken away.

    By the Frisch-Waugh-Lovell theorem it is sum(xy) / sum(xx) of the residuals of x and y. That is
    a ratio of sums over tasks, so the bootstrap need not fit the model again.
    """
    left_x = sums.x - sums.writes * fitted_x
    xx = sums.xx - fitted_x * (sums.x + left_x)
    xy = sums.xy - fitted_x * sums.y - fitted_y * left_x
    task = np.unique(sums.task, return_inverse=True)[1]
    # Rounded, so that tasks which tie are in the same order whatever the order of summing.
    parts, wholes = (np.round(np.bincount(task, v), 7) + 0.0 for v in (xy, xx))
    wholes[wholes < _NEGLIGIBLE * np.bincount(task, sums.xx)] = 0
    return ratio_of_sums(parts, wholes, resampling) if wholes.any() else None


def _fixed_effects(
    totals: Floats, writes: Floats, stratum: Integers, experiment: Integers
) -> Floats:
    """The least-squares fit by the two effects. Conjugate gradients find those of the experiments,
    since a matrix with a column for each would not fit in memory when they are thousands.
    """
    stratum_writes = np.bincount(stratum, writes)
    experiment_writes = np.bincount(experiment, writes)

    def within_strata(values: Floats) -> Floats:
        return values - (np.bincount(stratum, writes * values) / stratum_writes)[stratum]

    def by_experiment(values: Floats) -> Floats:
        return np.asarray(np.bincount(experiment, writes * within_strata(values)))

    means = totals / writes
    effects = np.zeros(len(experiment_writes))
    residual = by_experiment(means)
    direction = residual / experiment_writes
    size = residual @ direction
    enough = 1e-22 * (totals @ means + 1)
    for _ in range(10 * len(effects)):
        if size <= enough:
            break
        change = by_experiment(direction[experiment])
        step = size / (direction @ change)
        effects += step * direction
        residual = residual - step * change
        before, size = size, residual @ (residual / experiment_writes)
        direction = residual / experiment_writes + size / before * direction
    return means - within_strata(means - effects[experiment])
