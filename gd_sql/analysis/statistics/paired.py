"""Whether two sides differ, paired by task."""

from typing import NamedTuple

import numpy as np

from gd_sql.analysis.statistics.resampling import Floats, Resampling


class Difference(NamedTuple):
    tasks: int
    a: float | None = None
    b: float | None = None
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    note: str | None = None


def paired_difference(a: Floats, b: Floats, resampling: Resampling) -> Difference:
    """The mean of b - a over tasks. The test swaps the sides of whole tasks at random."""
    n = len(a)
    if n == 0:
        return Difference(0, note="no task has this measure on both sides")
    changes = np.round(b - a, 12)
    mean = float(changes.mean())
    result = Difference(n, float(a.mean()), float(b.mean()), mean)
    if n == 1:
        return result._replace(note="a single task: no test or interval")
    if not changes.any():
        return result._replace(note="every task is tied: no test or interval")

    def swapped(random: np.random.Generator, size: int) -> Floats:
        return (2.0 * random.integers(2, size=(size, n)) - 1) @ changes / n

    low, high = resampling.interval(n, n, lambda counts: counts @ changes / n)
    return result._replace(low=low, high=high, p=resampling.p_value(mean, n, swapped))
