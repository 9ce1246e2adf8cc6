"""A mean, a rate or a share, with an interval from resampling tasks."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gd_sql.analysis.statistics.resampling import Floats, Resampling

# Below these sizes the interval covers less than 90% of the time: see docs/statistics.md.
FEWEST_TASKS = 12
FEWEST_ON_EACH_SIDE = 3

TOO_FEW_TASKS = "too few tasks for an interval"
TOO_FEW_VARY = "too few tasks differ from the rest for an interval"

_TOLERANCE = 1e-9


class Estimate(NamedTuple):
    value: float | None = None
    low: float | None = None
    high: float | None = None
    note: str | None = None


def ratio_of_sums(
    numerators: ArrayLike, denominators: ArrayLike, resampling: Resampling
) -> Estimate:
    """sum(numerators) / sum(denominators), given one of each per task, in any order.

    A task whose denominator is 0 or missing says nothing about the ratio, and is left out.
    """
    parts, wholes = np.asarray(numerators, np.float64), np.asarray(denominators, np.float64)
    order = np.lexsort((parts, wholes))
    order = order[wholes[order] > 0]
    parts, wholes = parts[order], wholes[order]
    if not len(wholes):
        return Estimate(note="no task has this measure")
    value = float(parts.sum() / wholes.sum())
    if reason := why_no_interval(parts - value * wholes, wholes):
        return Estimate(value, note=reason)
    tasks = len(wholes)
    return Estimate(value, *resampling.interval(tasks, tasks, lambda n: (n @ parts) / (n @ wholes)))


def mean_of_tasks(values: ArrayLike, resampling: Resampling) -> Estimate:
    """The mean of one value per task. None and NaN are left out."""
    parts = np.asarray(values, np.float64)
    return ratio_of_sums(parts, ~np.isnan(parts), resampling)


def why_no_interval(deviations: Floats, weights: Floats) -> str | None:
    """Resampling shows only the spread that the sample has, so enough tasks must lie on each side
    of the estimate. Tasks of unequal weight count for less, by Kish's effective sample size.
    """
    effective_tasks = weights.sum() ** 2 / (weights @ weights)
    if effective_tasks < FEWEST_TASKS - _TOLERANCE:
        return TOO_FEW_TASKS
    fewer_side = min(np.sum(deviations > _TOLERANCE), np.sum(deviations < -_TOLERANCE))
    if fewer_side * effective_tasks / len(weights) < FEWEST_ON_EACH_SIDE - _TOLERANCE:
        return TOO_FEW_VARY
    return None
