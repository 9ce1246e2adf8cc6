"""Seeded synthetic studies whose truth is known. The tests run a few hundred of each.

`python tests/studies.py` runs thousands, and prints the tables of docs/statistics.md.
"""

from typing import NamedTuple

import numpy as np

from gd_sql.analysis.statistics.ratios import ratio_of_sums
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.analysis.statistics.separation import Cells, separation
from gd_sql.analysis.statistics.slopes import Sums, controlled_slope, raw_slope
from gd_sql.analysis.statistics.trend import trend

RATES = (0.03, 0.08, 0.16, 0.3, 0.5, 0.8, 0.95)
RATIO_KINDS = ("success", "tied score", "cause share", "pooled rate")
# The share of simulations that fail, and of failures and of successes that have a wrong write.
AUC_WORLDS = [
    (fail, hit, false_alarm)
    for fail in (0.25, 0.5)
    for hit, false_alarm in ((0.3, 0.3), (0.6, 0.2), (0.8, 0.1), (0.92, 0.05), (0.2, 0.03))
]


class Tally(NamedTuple):
    """Of some studies: how many were given an interval, and how many of those held the truth."""

    studies: int = 0
    shown: int = 0
    covered: int = 0

    def after(self, low, high, truth):
        is_shown = low is not None
        is_covered = is_shown and low - 1e-12 <= truth <= high + 1e-12
        return Tally(self.studies + 1, self.shown + is_shown, self.covered + is_covered)

    @property
    def coverage(self):
        return self.covered / self.shown

    @classmethod
    def total(cls, tallies):
        return cls(*map(sum, zip(*tallies, strict=True)))


def ratio_study(rng, kind, tasks, rate):
    """Each task's numerator and denominator, and the true ratio. Some tasks are hard."""
    chance = rng.beta(1.5 * rate, 1.5 * (1 - rate), tasks)
    if kind == "tied score":
        levels = np.array([1, 1, 1, 1 / 2, 1 / 3, 1 / 5])
        scores = (rng.random((4, tasks)) < chance) * rng.choice(levels, (4, tasks))
        return scores.mean(axis=0), np.ones(tasks), rate * levels.mean()
    wholes = {
        "success": np.ones(tasks, int),
        "cause share": rng.integers(1, 5, tasks),
        "pooled rate": 4 * rng.geometric(0.55, tasks),
    }[kind]
    return rng.binomial(wholes, chance), wholes, rate


def ratio_coverage(kind, tasks, rate, studies, resampling):
    rng, tally = np.random.default_rng([tasks, int(100 * rate)]), Tally()
    for _ in range(studies):
        parts, wholes, truth = ratio_study(rng, kind, tasks, rate)
        tally = tally.after(*ratio_of_sums(parts, wholes, resampling)[1:3], truth)
    return tally


def auc_study(rng, tasks, trials, world):
    fail, hit, false_alarm = world

    def luck():
        """Uniform, and the same for most trials of a task."""
        shape = (tasks, trials)
        return np.where(rng.random(shape) < 0.6, rng.random((tasks, 1)), rng.random(shape)).ravel()

    failed = luck() < fail
    is_wrong = luck() < np.where(failed, hit, false_alarm)
    gd = is_wrong * np.array([1, 1, 1, 0.5, 0.25, 0.75])[(6 * luck()).astype(int)]
    is_flagged = is_wrong | (luck() < np.where(failed, 0.6, 0.03))
    return Cells(np.arange(tasks).repeat(trials), gd, is_flagged * 1.0, failed * 1.0, 1.0 - failed)


def true_aucs(world):
    """Of GD, whose values above 0 are alike in both outcomes, and of the flag."""
    _, hit, false_alarm = world
    flagged = (hit + (1 - hit) * 0.6) - (false_alarm + (1 - false_alarm) * 0.03)
    return 0.5 + (hit - false_alarm) / 2, 0.5 + flagged / 2


def auc_coverage(tasks, trials, world, studies, resampling):
    """The tallies of the AUC, and of its difference from the flag's."""
    rng, of_auc, of_gap = np.random.default_rng([tasks, trials]), Tally(), Tally()
    auc, flag = true_aucs(world)
    for _ in range(studies):
        result = separation(auc_study(rng, tasks, trials, world), resampling)
        of_auc = of_auc.after(result.auc_low, result.auc_high, auc)
        of_gap = of_gap.after(result.difference_low, result.difference_high, auc - flag)
    return of_auc, of_gap


def trend_rejections(studies, resampling, *, harder_later=False, rise=0.0):
    """An easy domain and then a hard one. How often each test rejects: across domains, within them,
    and of the score less the mean of three other experiments.
    """
    rng, rejected = np.random.default_rng(2), np.zeros(3)
    domains, tasks = np.repeat([0, 1], [40, 20]), np.arange(60)
    for _ in range(studies):
        chance = rng.beta(1, np.where(domains, 1, 5))
        if harder_later:
            chance = chance[np.lexsort((chance, domains))]
        own, *others = (rng.random((4, 60)) < chance) * rng.choice([0.5, 1], (4, 60))
        own = np.maximum(own, rng.random(60) < rise * tasks / 60)
        tests = ((own, 0 * domains), (own, domains), (own - np.mean(others, axis=0), domains))
        rejected += [(trend(v, d, tasks, resampling).p or 1) < 0.05 for v, d in tests]
    return rejected / studies


def writes_study(rng, tasks, experiments, trials, effect, planted=0.0):
    """Hard tasks and weak models make every write wrong, and hard tasks are long and wordy."""
    shape = (tasks, experiments, trials, 6)
    task, experiment, _, number = np.indices(shape)
    hardness, weakness = rng.beta(0.4, 0.6, tasks)[task], rng.random(experiments)[experiment]
    turn = 10 * hardness + rng.uniform(1, 6, shape).cumsum(axis=3)
    doublings = 2 * hardness + rng.uniform(0, 1.5, (*shape[:3], 1)) + number / 10
    x = {"depth": turn / 10, "context": doublings, "snowballing": np.zeros(shape)}[effect]
    chance = (0.75 * hardness + 0.25 * weakness) * (1 - planted * x.max(initial=1))
    y = np.zeros(shape)
    for write in range(6):
        if effect == "snowballing" and write:
            x[..., write] = y[..., write - 1]
        y[..., write] = rng.random(shape[:3]) < chance[..., write] + planted * x[..., write]
    made = number < rng.choice([1, 2, 3, 4, 6], tasks, p=[0.3, 0.3, 0.2, 0.1, 0.1])[task]
    made &= (number > 0) | (effect != "snowballing")
    x, y = x[made], y[made]
    ids = (task[made], (6 * task + number)[made], experiment[made])
    return Sums(*ids, np.ones(len(x)), x, y, x * x, x * y)


class Slopes(NamedTuple):
    raw: float
    controlled: float
    tally: Tally
    found: float


def slopes(size, effect, studies, resampling, planted=0.0):
    """The mean slopes, the tally of the controlled interval, and how often it lies above 0."""
    rng, tally, results = np.random.default_rng(size), Tally(), []
    for _ in range(studies):
        sums = writes_study(rng, *size, effect, planted)
        result = controlled_slope(sums, resampling, is_lagged=effect == "snowballing")
        tally = tally.after(result.low, result.high, planted)
        results.append(
            (raw_slope(sums, resampling).value, result.value or 0, (result.low or 0) > 0)
        )
    raw, controlled, found = np.mean(results, axis=0)
    return Slopes(raw, controlled, tally, found)


def _cell(tallies):
    total = Tally.total(tallies)
    if 100 * total.shown < total.studies:
        return "under 1% shown"
    worst = min((t.coverage for t in tallies if 4 * t.shown >= t.studies), default=total.coverage)
    return f"{total.coverage:.1%} ({worst:.1%}); {total.shown / total.studies:.0%}"


def _row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    usual = Resampling(2000, 0)
    for kind in RATIO_KINDS:
        by_size = (
            [ratio_coverage(kind, n, r, 2000, usual) for r in RATES] for n in (12, 20, 30, 50)
        )
        _row(kind, *map(_cell, by_size))
    for size in ((20, 1), (30, 1), (50, 1), (20, 4), (50, 4)):
        tallies = zip(*(auc_coverage(*size, w, 1000, usual) for w in AUC_WORLDS), strict=True)
        _row(size, *map(_cell, tallies))
    for world in ({}, {"harder_later": True}, {"rise": 0.8}):
        _row(world, *(f"{rate:.1%}" for rate in trend_rejections(4000, usual, **world)))
    for effect, planted in (("snowballing", 0.2), ("depth", 0.15), ("context", 0.15)):
        for size in ((50, 1, 4), (50, 8, 1), (114, 4, 4)):
            none, some = (slopes(size, effect, 1000, usual, p) for p in (0, planted))
            cells = (f"{none.raw:.2f}", f"{none.controlled:.3f}", _cell([none.tally]))
            _row(effect, size, *cells, f"{some.found:.0%}", _cell([some.tally]))
