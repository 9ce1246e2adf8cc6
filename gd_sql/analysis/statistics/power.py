"""How small a difference a paired comparison finds four times in five, and what one would take."""

from math import ceil, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from gd_sql.analysis.statistics.ratios import FEWEST_TASKS
from gd_sql.analysis.statistics.resampling import Floats

_POWER = 0.8
# A difference adds its own size to one trial's variance if it is all new changes of outcome, and
# nothing if it only turns gains into losses. Halfway gives the stated power in simulations.
_ADDED = 0.5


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
    """By the normal approximation, with the spread that these tasks show.

    A true difference changes the outcome of more trials, which adds to that spread. Where nearly
    all tasks tie, the test still needs enough trials to change, and that sets a floor.
    """
    tasks = len(a.rates)
    if tasks < FEWEST_TASKS:
        return Plan()
    z_squared = (NormalDist().inv_cdf(1 - alpha / 2) + NormalDist().inv_cdf(_POWER)) ** 2
    variance = float(np.var(b.rates - a.rates, ddof=1))
    trials = 2 / float(np.mean(1 / a.trials + 1 / b.trials))

    # Each result solves tasks * d^2 = z_squared * (variance + _ADDED * d / trials) for one unknown.
    floor = z_squared / (tasks * trials)
    half = _ADDED * floor / 2
    detectable = max(floor, half + sqrt(half**2 + z_squared * variance / tasks))
    spread = max(variance + _ADDED * wanted / trials, wanted / trials)
    result = Plan(min(1.0, detectable), None, ceil(z_squared * spread / wanted**2))

    # More trials shrink only the part of the variance that is chance within a task.
    chance = min(variance, _variance_by_chance(a) + _variance_by_chance(b))
    room = tasks * wanted**2 / z_squared - (variance - chance)
    if room <= 0:
        return result
    needed = max((chance * trials + _ADDED * wanted) / room, z_squared / (tasks * wanted))
    return result._replace(trials_needed=ceil(needed))


def _variance_by_chance(side: Sample) -> float:
    """The variance that chance between trials gives a task's success rate, on average.

    If most tasks have a single trial it is unknown. Infinity then stands for all of the variance.
    """
    repeated = side.trials > 1
    if 2 * repeated.sum() < len(repeated):
        return float("inf")
    rates, trials = side.rates[repeated], side.trials[repeated]
    of_one_trial = np.mean(rates * (1 - rates) * trials / (trials - 1))
    return float(of_one_trial * np.mean(1 / side.trials))
