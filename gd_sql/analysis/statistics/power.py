"""How small a difference a paired comparison finds four times in five, and what one would take."""

from math import ceil, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from gd_sql.analysis.statistics.ratios import FEWEST_TASKS
from gd_sql.analysis.statistics.resampling import Floats

_POWER = 0.8


class Sample(NamedTuple):
    """One side's success rate and number of trials, per task."""

    rates: Floats
    trials: Floats


class Plan(NamedTuple):
    """`trials_needed` is per task and side, and None if no number would do with these tasks."""

    detectable: float | None = None
    trials_needed: int | None = None
    tasks_needed: int | None = None


def plan(a: Sample, b: Sample, wanted: float, alpha: float) -> Plan:
    """By the normal approximation to the swap test, with the spread that these tasks show.

    Where nearly all tasks tie they show no spread, but the test still needs enough trials to change
    their outcome, and that sets a floor.
    """
    tasks = len(a.rates)
    critical = NormalDist().inv_cdf(1 - alpha / 2) ** 2
    needed = (sqrt(critical) + NormalDist().inv_cdf(_POWER)) ** 2
    if tasks < FEWEST_TASKS or tasks <= critical:
        return Plan()
    variance = float(np.var(b.rates - a.rates, ddof=1))
    trials = 2 / float(np.mean(1 / a.trials + 1 / b.trials))
    detectable = max(sqrt(needed * variance / (tasks - critical)), needed / (tasks * trials))
    tasks_needed = max(needed * variance / wanted**2 + critical, needed / (wanted * trials))

    # More trials shrink only the part of the variance that is chance within a task.
    chance = min(variance, _variance_by_chance(a) + _variance_by_chance(b))
    room = wanted**2 * (tasks - critical) / needed - (variance - chance)
    trials_needed = max(chance * trials / room, needed / (tasks * wanted)) if room > 0 else None
    return Plan(min(1.0, detectable), trials_needed and ceil(trials_needed), ceil(tasks_needed))


def _variance_by_chance(side: Sample) -> float:
    """Of a task's success rate. With single trials it is unknown, and may be all that there is."""
    repeated = side.trials > 1
    if 2 * repeated.sum() < len(repeated):
        return float("inf")
    rates, trials = side.rates[repeated], side.trials[repeated]
    of_one_trial = np.mean(rates * (1 - rates) * trials / (trials - 1))
    return float(of_one_trial * np.mean(1 / side.trials))
