"""Seeded resampling, in blocks of bounded size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

_BLOCK_CELLS = 2**21


@dataclass(frozen=True)
class Resampling:
    resamples: int
    seed: int

    def interval(
        self, clusters: int, width: int, statistic: Callable[[Floats], Floats]
    ) -> tuple[float | None, float | None]:
        """The 95% percentile interval of a statistic over resamples of clusters.

        `statistic` gets one row of cluster counts per resample, and gives NaN if undefined.
        `width` is the number of values that it holds per resample.
        """
        random = np.random.default_rng(self.seed)
        estimates = []
        for size in self._blocks(max(clusters, width)):
            drawn = random.integers(clusters, size=(size, clusters))
            drawn += np.arange(size)[:, None] * clusters
            counts = np.bincount(drawn.ravel(), minlength=size * clusters)
            estimates.append(statistic(counts.reshape(size, clusters).astype(np.float64)))
        values = np.concatenate(estimates)
        values = values[~np.isnan(values)]
        if not len(values):
            return None, None
        low, high = np.percentile(values, [2.5, 97.5])
        return float(low), float(high)

    def p_value(
        self, observed: float, width: int, draw: Callable[[np.random.Generator, int], Floats]
    ) -> float:
        """The two-sided p of a statistic centred on 0. The observed data count as one draw."""
        random = np.random.default_rng(self.seed)
        # Rounding must not make a draw that equals the observed value look smaller.
        threshold = abs(observed) * (1 - 1e-9) - 1e-12
        as_extreme = sum(
            int(np.count_nonzero(np.abs(draw(random, size)) >= threshold))
            for size in self._blocks(width)
        )
        return (as_extreme + 1) / (self.resamples + 1)

    def _blocks(self, width: int) -> Iterator[int]:
        size = max(1, _BLOCK_CELLS // width)
        for start in range(0, self.resamples, size):
            yield min(size, self.resamples - start)
