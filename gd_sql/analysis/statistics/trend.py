"""Whether a score rises or falls along a sequence of simulations."""

from functools import lru_cache
from math import isqrt
from typing import NamedTuple

import numpy as np

from gd_sql.analysis.statistics.resampling import Floats, Integers, Resampling

_DRAWS_PER_SHUFFLE = 20
_LONGEST_SHARED = 1000


class Trend(NamedTuple):
    """`rho` is over the whole sequence. `p` tests `rho_within`, which compares within domains."""

    n: int
    rho: float | None = None
    p: float | None = None
    note: str | None = None
    rho_within: float | None = None


def trend(scores: Floats, domains: Integers, tasks: Integers, resampling: Resampling) -> Trend:
    """Spearman's correlation of the scores with their order, with p from permuting them within
    their domains. Otherwise an easy domain before a hard one would pass for a trend.

    `domains` and `tasks` number each simulation's domain and task. A NaN score is left out.
    """
    known = ~np.isnan(scores)
    scores, domains, tasks = scores[known], domains[known], tasks[known]
    n = len(scores)
    if n < 3:
        return Trend(n, note="fewer than 3 simulations have this score")
    if tasks.min() == tasks.max():
        return Trend(n, note="a single task")
    ordered = np.sort(scores)
    if ordered[0] == ordered[-1]:
        return Trend(n, note="all scores are tied")
    places = np.argsort(domains, kind="stable")
    ranks = (ordered.searchsorted(scores) + ordered.searchsorted(scores, "right"))[places]
    rho = _correlation(ranks - float(n), places.astype(np.float64) - (n - 1) / 2)

    sizes = np.bincount(domains)
    sizes = sizes[sizes > 0]
    x, y = _less_domain_means(ranks, sizes), _less_domain_means(places, sizes)
    if not x.any():
        return Trend(n, rho, note="the scores are tied within each domain")
    shuffles = _shared_shuffles if n <= _LONGEST_SHARED else _shuffles

    def permuted(random: np.random.Generator, size: int) -> Floats:
        # Crossing k shuffles of each side gives k * k permutations, any two of them independent,
        # so p is as precise as from that many shuffles.
        k = isqrt(size - 1) + 1
        order = shuffles(tuple(sizes), 2 * k, random.bit_generator.random_raw())
        return np.ravel(x[order[:k]] @ y[order[k:]].T)[:size]

    p = resampling.p_value(float(x @ y), n // _DRAWS_PER_SHUFFLE + 1, permuted)
    return Trend(n, rho, p, None, _correlation(x, y))


def _shuffles(sizes: tuple[int, ...], count: int, seed: int) -> Integers:
    """Orders that keep each simulation among those of its domain."""
    random = np.random.default_rng(seed)
    domains = np.split(np.tile(np.arange(sum(sizes)), (count, 1)), np.cumsum(sizes)[:-1], axis=1)
    return np.hstack([random.permuted(domain, axis=1) for domain in domains])


_shared_shuffles = lru_cache(maxsize=128)(_shuffles)


def _less_domain_means(values: Integers, sizes: Integers) -> Floats:
    means = np.add.reduceat(values, sizes.cumsum() - sizes) / sizes
    return np.asarray(values - means.repeat(sizes))


def _correlation(x: Floats, y: Floats) -> float:
    """Pearson's correlation of two vectors whose means are 0."""
    return max(-1.0, min(1.0, float(x @ y / np.sqrt((x @ x) * (y @ y)))))
