"""Seeded resampling, in blocks of bounded size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

ALPHA = 0.05

_BLOCK_CELLS = 2**21
_SHARED_CELLS = 2**19


@dataclass(frozen=True)
class Resampling:
    resamples: int
    seed: int

    def interval(
        self, clusters: int, width: int, statistic: Callable[[Floats], Floats]
    ) -> tuple[float | None, float | None]:
        """The 95% percentile interval of a statistic over resamples of clusters."""
        return percentile_interval(self.estimates(clusters, width, statistic))

    def estimates(self, clusters: int, width: int, statistic: Callable[[Floats], Floats]) -> Floats:
        """A statistic on each resample of clusters.

        `statistic` gets one row of cluster counts per resample, which it must not change, and gives
        NaN if undefined. `width` is the number of values that it holds per resample.
        """
        blocks = self._blocks(max(clusters, width))
        if clusters * self.resamples <= _SHARED_CELLS:
            counts = _shared_counts(self, clusters)
            return np.concatenate([statistic(counts[b.start : b.stop]) for b in blocks])
        random = np.random.default_rng(self.seed)
        return np.concatenate([statistic(_counts(random, len(b), clusters)) for b in blocks])

    def p_value(
        self, observed: float, width: int, draw: Callable[[np.random.Generator, int], Floats]
    ) -> float:
        """The two-sided p of a statistic centred on 0. The observed data count as one draw."""
        random = np.random.default_rng(self.seed)
        # Rounding must not make a draw that equals the observed value look smaller.
        threshold = abs(observed) * (1 - 1e-9) - 1e-12
        as_extreme = sum(
            int(np.count_nonzero(np.abs(draw(random, len(block))) >= threshold))
            for block in self._blocks(width)
        )
        return (as_extreme + 1) / (self.resamples + 1)

    def _blocks(self, width: int) -> Iterator[range]:
        size = max(1, _BLOCK_CELLS // width)
        for start in range(0, self.resamples, size):
            yield range(start, min(start + size, self.resamples))


def percentile_interval(estimates: Floats) -> tuple[float | None, float | None]:
    ordered = np.sort(estimates[~np.isnan(estimates)])
    if not len(ordered):
        return None, None
    last = len(ordered) - 1
    low, high = np.interp([0.025 * last, 0.975 * last], np.arange(last + 1.0), ordered)
    return float(low), float(high)


def _counts(random: np.random.Generator, resamples: int, clusters: int) -> Floats:
    drawn = random.integers(clusters, size=(resamples, clusters))
    drawn += np.arange(resamples)[:, None] * clusters
    counts = np.bincount(drawn.ravel(), minlength=resamples * clusters)
    return counts.reshape(resamples, clusters).astype(np.float64)


@lru_cache(maxsize=32)
def _shared_counts(resampling: Resampling, clusters: int) -> Floats:
    """Groups with as many clusters get the same draws, so hundreds of them cost little more."""
    random = np.random.default_rng(resampling.seed)
    counts = np.asfortranarray(_counts(random, resampling.resamples, clusters))
    counts.flags.writeable = False
    return counts
