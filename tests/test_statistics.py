"""The statistics against SciPy, and against simulations whose truth is known."""

import numpy as np
import pytest
from scipy import stats

from gd_sql.analysis.statistics.paired import paired_difference
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.analysis.statistics.separation import Cells, roc_points, separation
from gd_sql.analysis.statistics.trend import trend

QUICK = Resampling(400, 0)
STUDIES = 600


def cells(values, failed, tasks=None):
    values, failed = np.array(values, float), np.array(failed, float)
    tasks = np.arange(len(values)) if tasks is None else np.array(tasks)
    return Cells(tasks, values, (values > 0).astype(float), failed, 1 - failed)


@pytest.mark.parametrize("seed", range(20))
def test_mann_whitney_is_scipys(seed):
    rng = np.random.default_rng(seed)
    failed = np.arange(rng.integers(8, 200)) % 3 == 0
    values = np.round(rng.random(len(failed)) + 0.3 * failed * (seed % 3 - 1), 1).clip(0.4, 1) - 0.4
    result = separation(cells(values, failed), None)
    a, b = values[failed], values[~failed]
    expected = stats.mannwhitneyu(a, b, method="asymptotic")
    assert result.auc == pytest.approx(expected.statistic / len(a) / len(b))
    assert result.p == pytest.approx(expected.pvalue)
    assert result.p_uncorrected == pytest.approx(stats.ranksums(a, b).pvalue)
    assert result.baseline_auc == pytest.approx(0.5 + ((a > 0).mean() - (b > 0).mean()) / 2)
    assert np.trapezoid(*roc_points(cells(values, failed))[::-1]) == pytest.approx(result.auc)


def test_spearman_is_scipys():
    scores = np.round(np.random.default_rng(0).random(60) + np.arange(60) / 60)
    result = trend(scores, np.zeros(60, int), np.arange(60), QUICK)
    assert result.rho == pytest.approx(stats.spearmanr(scores, np.arange(60)).statistic)
    assert result.p < 0.01


def test_auc_intervals_cover_the_truth_with_clustered_trials():
    rng = np.random.default_rng(1)
    task = np.repeat(np.arange(80), 4)
    truth = stats.norm.cdf(1 / np.sqrt(2))  # Failures are one deviation higher.
    covered = {"by task": 0, "by trial": 0}
    for _ in range(STUDIES):
        failed = rng.random(len(task)) < rng.beta(0.5, 0.5, 80)[task]
        values = (
            0.9 * rng.normal(size=80)[task] + np.sqrt(0.19) * rng.normal(size=len(task)) + failed
        )
        for name, clusters in (("by task", task), ("by trial", None)):
            result = separation(cells(values, failed, clusters), QUICK)
            covered[name] += result.auc_low <= truth <= result.auc_high
    print({name: hits / STUDIES for name, hits in covered.items()})
    assert 0.92 <= covered["by task"] / STUDIES <= 0.98
    assert covered["by trial"] / STUDIES < 0.88


def test_the_trend_test_rejects_one_in_twenty():
    rng = np.random.default_rng(2)
    draws = (rng.choice([0, 0.5, 1], 50, p=[0.6, 0.1, 0.3]) for _ in range(2 * STUDIES))
    rate = np.mean([trend(scores, 50, QUICK).p <= 0.05 for scores in draws])
    print(rate)
    assert 0.03 <= rate <= 0.07


def test_the_comparison_rejects_one_in_twenty_and_covers_the_truth():
    rng = np.random.default_rng(3)
    results = []
    for _ in range(2 * STUDIES):
        difficulty = rng.beta(0.7, 0.7, 80)
        a, b = ((rng.random((4, 80)) < difficulty) * rng.uniform(0.3, 1, (4, 80)) for _ in "ab")
        results.append(paired_difference(a.mean(axis=0), b.mean(axis=0), QUICK))
    rate = np.mean([result.p <= 0.05 for result in results])
    coverage = np.mean([result.low <= 0 <= result.high for result in results])
    print(rate, coverage)
    assert 0.03 <= rate <= 0.07
    assert 0.92 <= coverage <= 0.98


@pytest.mark.parametrize(
    ("sample", "defined", "note"),
    [
        (cells([0, 1], [0, 0]), [], "no failure"),
        (cells([0, np.nan], [1, 0]), [], "no success"),
        (cells([np.nan], [1]), [], "no simulation"),
        (cells([0, 0, 0], [0, 1, 1]), ["auc"], "tied"),
        (cells([0, 1, 1], [0, 1, 1], [0, 0, 0]), ["auc", "p"], "single task"),
        (cells([1, 0, 1, 0], [0, 1, 0, 1]), ["auc", "p", "auc_low"], "chance, but not clearly"),
        (cells([1, 0] * 9, [0, 1] * 9), ["auc", "p", "auc_low"], "worse than chance"),
        (cells([0, 1, 1, 0], [0, 1, 1, 1]), ["auc", "p"], "single task"),
    ],
)
def test_an_undefined_auc_has_a_reason(sample, defined, note):
    result = separation(sample, QUICK)
    assert [
        name for name in ("auc", "p", "auc_low") if getattr(result, name) is not None
    ] == defined
    assert note in result.note


def test_undefined_tests_have_a_reason():
    ones, rising = np.ones(5), np.arange(5.0)
    for result, note in (
        (trend(rising[:2], 2, QUICK), "fewer than 3"),
        (trend(ones, 5, QUICK), "tied"),
        (trend(rising, 1, QUICK), "single task"),
        (paired_difference(ones[:0], ones[:0], QUICK), "no task"),
        (paired_difference(ones[:1], rising[:1], QUICK), "single task"),
        (paired_difference(rising, rising, QUICK), "tied"),
    ):
        assert result.p is None
        assert note in result.note
