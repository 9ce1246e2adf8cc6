"""The statistics against SciPy and least squares, and in studies whose truth is known."""

import numpy as np
import pytest
import studies
from scipy import stats
from studies import Tally

from gd_sql.analysis.statistics.ratios import (
    TOO_FEW_TASKS,
    TOO_FEW_VARY,
    mean_of_tasks,
    ratio_of_sums,
)
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.analysis.statistics.separation import Cells, roc_points, separation
from gd_sql.analysis.statistics.slopes import (
    NOTHING_TO_COMPARE,
    SMALL_EXPERIMENTS,
    controlled_slope,
    raw_slope,
)
from gd_sql.analysis.statistics.trend import trend

QUICK = Resampling(400, 0)


def cells(values, failed, tasks=None):
    values, failed = np.array(values, float), np.array(failed, float)
    tasks = np.arange(len(values)) if tasks is None else np.array(tasks)
    return Cells(tasks, values, (values > 0).astype(float), failed, 1 - failed)


def one_domain(scores, tasks=None):
    places = np.arange(len(scores))
    return trend(np.array(scores, float), 0 * places, places if tasks is None else tasks, QUICK)


@pytest.mark.parametrize("tasks", [40, 300])
def test_the_interval_of_a_ratio_is_scipys(tasks):
    parts, wholes, _ = studies.ratio_study(np.random.default_rng(0), "pooled rate", tasks, 0.4)
    expected = stats.bootstrap(
        (parts, wholes),
        lambda a, b, axis: a.sum(axis) / b.sum(axis),
        paired=True,
        method="percentile",
        rng=0,
    ).confidence_interval
    result = ratio_of_sums(parts, wholes, Resampling(9999, 0))
    assert result.value == parts.sum() / wholes.sum()
    assert result[1:3] == pytest.approx(expected, abs=0.02 * (expected.high - expected.low))
    assert ratio_of_sums(parts[::-1], wholes[::-1], Resampling(9999, 0)) == result


@pytest.mark.parametrize(
    ("values", "note"),
    [
        ([0, 1] * 6, None),
        ([0] * 47 + [1] * 3, None),
        ([0, 1] * 5 + [1, None], TOO_FEW_TASKS),
        ([0] * 48 + [1] * 2, TOO_FEW_VARY),
        ([0] * 2 + [1] * 48, TOO_FEW_VARY),
        ([0.1] * 50, TOO_FEW_VARY),
        ([None], "no task has this measure"),
    ],
)
def test_an_interval_needs_tasks_on_each_side(values, note):
    result = mean_of_tasks(values, QUICK)
    assert (result.note, result.low is None) == (note, note is not None)


def test_a_task_that_outweighs_the_rest_leaves_too_few():
    assert ratio_of_sums([0, 1] * 10 + [80], [1] * 20 + [80], QUICK).note == TOO_FEW_TASKS


@pytest.mark.parametrize("kind", studies.RATIO_KINDS)
@pytest.mark.parametrize("tasks", [20, 50])
def test_intervals_of_ratios_cover_the_truth(kind, tasks):
    total = Tally.total(studies.ratio_coverage(kind, tasks, r, 300, QUICK) for r in studies.RATES)
    assert total.coverage >= 0.9
    assert total.shown > 0.45 * total.studies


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


@pytest.mark.parametrize("size", [(30, 1), (50, 1), (20, 4)])
def test_intervals_of_the_auc_and_of_its_difference_cover_the_truth(size):
    tallies = (studies.auc_coverage(*size, world, 100, QUICK) for world in studies.AUC_WORLDS)
    for total in map(Tally.total, zip(*tallies, strict=True)):
        assert total.coverage >= 0.9
        assert total.shown > 0.45 * total.studies


@pytest.mark.parametrize(
    ("sample", "defined", "note", "verdict"),
    [
        (cells([0, 1], [0, 0]), [], "no failure", None),
        (cells([0, np.nan], [1, 0]), [], "no success", None),
        (cells([np.nan], [1]), [], "no simulation", None),
        (cells([0, 0, 0], [0, 1, 1]), ["auc"], "tied", None),
        (cells([0, 1] * 50, [0, 1] * 50, [0, 1] * 50), ["auc", "p"], TOO_FEW_TASKS, "not clear"),
        (cells([0, 1] * 5, [0, 1] * 5), ["auc", "p"], TOO_FEW_TASKS, "not clear"),
        (cells([0, 1] * 6, [0, 1] * 6), ["auc", "p"], TOO_FEW_VARY, "failures higher"),
        (cells([1, 0] * 6, [0, 1] * 6), ["auc", "p"], TOO_FEW_VARY, "worse than chance"),
    ],
)
def test_an_undefined_auc_has_a_reason(sample, defined, note, verdict):
    result = separation(sample, QUICK)
    assert [n for n in ("auc", "p", "auc_low") if getattr(result, n) is not None] == defined
    assert note in result.note
    assert result.verdict == verdict


def test_spearman_is_scipys():
    scores = np.round(np.random.default_rng(0).random(60) + np.arange(60) / 60)
    result = one_domain(scores)
    expected = stats.spearmanr(scores, np.arange(60)).statistic
    assert (result.rho, result.rho_within) == pytest.approx((expected, expected))
    assert result.p < 0.01


def test_the_trend_test_rejects_one_in_twenty_when_domains_differ():
    across, within, given_task = studies.trend_rejections(800, QUICK)
    assert across > 0.4
    assert 0.03 <= within <= 0.07
    assert 0.02 <= given_task <= 0.07


def test_controlling_for_the_task_tells_harder_tasks_from_drift():
    _, within, given_task = studies.trend_rejections(300, QUICK, harder_later=True)
    assert within > 0.7
    assert given_task < 0.15
    assert studies.trend_rejections(100, QUICK, rise=0.8)[2] > 0.25


def test_an_undefined_trend_has_a_reason():
    two_domains = np.array([0, 0, 1, 1])
    for result, note in (
        (one_domain([0, 1, np.nan]), "fewer than 3"),
        (one_domain([1] * 5), "all scores are tied"),
        (one_domain(range(5), np.zeros(5)), "single task"),
        (trend(two_domains * 1.0, two_domains, np.arange(4), QUICK), "tied within each domain"),
    ):
        assert result.p is None
        assert note in result.note


@pytest.mark.parametrize("seed", range(5))
def test_slopes_are_those_of_least_squares(seed):
    rng = np.random.default_rng(seed)
    sums = studies.writes_study(rng, 15, 6, 2, "depth")
    # Experiments that ran different tasks, and two sets of them with no task in common.
    kept = (rng.random(len(sums.x)) < 0.7) & ((sums.task < 5) == (sums.experiment < 2))
    sums = sums.where(kept)
    dummies = [ids == value for ids in (sums.stratum, sums.experiment) for value in set(ids)]
    expected = np.linalg.lstsq(np.column_stack([sums.x, *dummies]), sums.y)[0][0]
    assert controlled_slope(sums, QUICK).value == pytest.approx(expected, abs=1e-6)
    assert raw_slope(sums, QUICK).value == pytest.approx(np.polyfit(sums.x, sums.y, 1)[0], abs=1e-6)


@pytest.mark.parametrize("effect", ["snowballing", "depth", "context"])
def test_only_a_planted_effect_survives_the_controls(effect):
    none = studies.slopes((50, 8, 1), effect, 300, QUICK)
    assert none.raw > 0.1
    assert abs(none.controlled) < 0.015
    assert none.tally.shown > 285
    assert 0.9 <= none.tally.coverage <= 0.98
    planted = studies.slopes((114, 4, 4), effect, 20, QUICK, planted=0.15)
    assert planted.found >= 0.8
    assert planted.controlled == pytest.approx(0.15, abs=0.03)


def test_a_slope_that_cannot_be_controlled_has_a_reason():
    rng = np.random.default_rng(0)
    once = studies.writes_study(rng, 50, 1, 1, "snowballing")
    assert controlled_slope(once, QUICK) == (None, None, None, NOTHING_TO_COMPARE)
    many = studies.writes_study(rng, 50, 8, 1, "snowballing")
    one_each = many._replace(experiment=8 * (many.task // 2) + many.experiment)
    assert controlled_slope(one_each, QUICK)[1:] == (None, None, SMALL_EXPERIMENTS)
