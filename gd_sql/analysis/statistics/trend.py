"""Whether a score rises or falls along a sequence of simulations."""

from math import isqrt
from typing import NamedTuple

import numpy as np

from gd_sql.analysis.statistics.resampling import Floats, Resampling

_DRAWS_PER_SHUFFLE = 20


class Trend(NamedTuple):
    n: int
    rho: float | None = None
    p: float | None = None
    note: str | None = None


def trend(scores: Floats, tasks: int, resampling: Resampling) -> Trend:
    """Spearman's correlation of the scores with their order, with p from permuting them."""
    n = len(scores)
    if n < 3:
        return Trend(n, note="fewer than 3 simulations have this score")
    if tasks == 1:
        return Trend(n, note="a single task")
    _, tie, sizes = np.unique(scores, return_inverse=True, return_counts=True)
    if len(sizes) == 1:
        return Trend(n, note="all scores are tied")
    ranks = _standardised((np.cumsum(sizes) - sizes / 2)[tie])
    places = _standardised(np.arange(n, dtype=np.float64))
    rho = float(ranks @ places)

    def permuted(random: np.random.Generator, size: int) -> Floats:
        # Crossing k shuffles of each side gives k * k permutations, any two of them independent,
        # so p is as precise as from that many shuffles.
        k = isqrt(size - 1) + 1
        rows, columns = (random.permuted(np.tile(x, (k, 1)), axis=1) for x in (ranks, places))
        return np.ravel(rows @ columns.T)[:size]

    p = resampling.p_value(rho, n // _DRAWS_PER_SHUFFLE + 1, permuted)
    return Trend(n, max(-1.0, min(1.0, rho)), p)


def _standardised(values: Floats) -> Floats:
    centred = values - values.mean()
    return np.asarray(centred / np.linalg.norm(centred))
