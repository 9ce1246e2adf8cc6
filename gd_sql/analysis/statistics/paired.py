"""Whether two sides differ, paired by task."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from math import exp, prod
from typing import NamedTuple

import numpy as np

from gd_sql.analysis.statistics.ratios import FEWEST_TASKS, TOO_FEW_TASKS
from gd_sql.analysis.statistics.resampling import ALPHA, Floats, Resampling

# Resampling cannot show a kind of change that chance kept out of the sample. If none of n tasks
# shows it, up to 3 in n still may (the rule of three), and a change may be as large as 1 or -1.
_UNSEEN_CHANGES = 3
_MOST_EXACT_SUMS = 2**14
_LEAST_P = 1e-300


class Difference(NamedTuple):
    tasks: int
    a: float | None = None
    b: float | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    note: str | None = None


def changes_between(a: Floats, b: Floats) -> Floats:
    """b - a for the tasks that have both, sorted, so that the tasks' order changes no result."""
    changes = np.round(b - a, 12)
    return np.sort(changes[~np.isnan(changes)])


def paired_difference(a: Floats, b: Floats, resampling: Resampling) -> Difference:
    """The mean of b - a over the tasks that have both. A missing value is NaN."""
    changes = changes_between(a, b)
    n = len(changes)
    if n == 0:
        return Difference(0, note="no task has this measure on both sides")
    paired = ~np.isnan(b - a)
    mean = round(float(changes.mean()), 12) + 0.0
    result = Difference(n, float(a[paired].mean()), float(b[paired].mean()), mean)
    if n == 1:
        return result._replace(note="a single task: no test or interval")
    # Random draws are made for one direction only, so that swapping the sides mirrors the result.
    mirrored = -changes[::-1]
    is_falling = (mean, changes.tolist()) < (-mean, mirrored.tolist())
    rising = mirrored if is_falling else changes
    p = swap_test(rising, resampling)
    if n < FEWEST_TASKS:
        return result._replace(p=p, note=TOO_FEW_TASKS)

    low, high = _interval(rising, p, resampling)
    if is_falling:
        low, high = -high, -low
    elif np.array_equal(changes, mirrored):
        low, high = min(low, -high), max(high, -low)
    return result._replace(low=round(low, 12) + 0.0, high=round(high, 12) + 0.0, p=p)


def _interval(changes: Floats, p: float, resampling: Resampling) -> tuple[float, float]:
    """The bootstrap's interval of a mean of 0 or more, widened where spread may be hidden."""
    n, mean = len(changes), float(changes.mean())
    low, high = resampling.interval(n, n, lambda counts: counts @ changes / n)
    assert low is not None and high is not None
    # A resampled mean moves in steps, and the truth may lie between two of them.
    half_step = float(np.ptp(changes)) / n / 2
    below = max(-1.0, min(low - half_step, mean - _UNSEEN_CHANGES * (1 + mean) / n))
    above = min(1.0, max(high + half_step, mean + _UNSEEN_CHANGES * (1 - mean) / n))
    # The widening must neither claim a difference that the test does not find, nor hide one.
    if p >= ALPHA:
        below, above = min(below, 0.0), max(above, 0.0)
    else:
        below = max(below, mean / 2)
    return min(low, below), max(high, above)


def swap_test(changes: Floats, resampling: Resampling) -> float:
    """The two-sided p of the changes' sum, if each task were as likely to change the other way."""
    sizes = np.abs(changes[changes != 0])
    observed = abs(float(changes.sum()))
    if observed < 1e-9:
        return 1.0
    tally = tuple(Counter(sizes.tolist()).items())
    if prod(tasks + 1 for _, tasks in tally) <= _MOST_EXACT_SUMS:
        return _exact_p(tally, round(observed, 10))
    # Random swaps cannot show a p below 1 / resamples, which Holm's correction over hundreds of
    # runs would need. Hoeffding's bound can, and is never below the true p.
    bound = 2 * exp(-(observed**2) / (2 * float(sizes @ sizes)))
    if bound < 1 / resampling.resamples:
        return max(bound, _LEAST_P)

    def swapped(random: np.random.Generator, size: int) -> Floats:
        bits = random.integers(256, size=(size, (len(sizes) + 7) // 8), dtype=np.uint8)
        kept: Floats = np.unpackbits(bits, axis=1, count=len(sizes)) @ sizes
        return 2 * kept - float(sizes.sum())

    return resampling.p_value(observed, len(sizes), swapped)


@lru_cache(maxsize=4096)
def _exact_p(tally: tuple[tuple[float, int], ...], observed: float) -> float:
    """Of the tasks whose change has one size, a binomial number go each way."""
    sums, chances = np.zeros(1), np.ones(1)
    for size, tasks in tally:
        sums = np.add.outer(sums, size * np.arange(-tasks, tasks + 1, 2)).ravel()
        chances = np.outer(chances, _fair_binomial(tasks)).ravel()
    return min(1.0, max(_LEAST_P, float(chances[np.abs(sums) >= observed - 1e-8].sum())))


@lru_cache(maxsize=256)
def _fair_binomial(tosses: int) -> Floats:
    heads = np.arange(tosses)
    log_ways = np.cumsum(np.log((tosses - heads) / (heads + 1)))
    chances: Floats = np.exp(np.concatenate([[0.0], log_ways]) - tosses * np.log(2))
    return chances


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Each p, corrected for the number of tests that were made."""
    tested = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    corrected: list[float | None] = [None] * len(p_values)
    floor = 0.0
    for done, (p, index) in enumerate(tested):
        corrected[index] = floor = min(1.0, max(floor, p * (len(tested) - done)))
    return corrected
