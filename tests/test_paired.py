"""Seeded studies of the paired test, its interval and the gate. `pytest -s` prints the rates."""

import numpy as np
import pytest
from scipy import stats

from gd_sql.analysis.comparison.gate import WORSE, status_of
from gd_sql.analysis.statistics.paired import holm, paired_difference, swap_test
from gd_sql.analysis.statistics.power import Sample, plan
from gd_sql.analysis.statistics.resampling import Resampling

QUICK = Resampling(1000, 0)
STUDIES = 600


def study(random, tasks, trials, fall=0.0):
    """Each side's success per task and trial. Tasks are mostly easy or hard, and half succeed."""
    ease = random.beta(0.7, 0.7, tasks)
    return (random.random((trials, tasks)) < share * ease for share in (1, 1 - 2 * fall))


@pytest.mark.parametrize(("gains", "losses"), [(0, 5), (2, 9), (10, 22), (30, 31)])
def test_with_single_trials_the_swap_test_is_the_sign_test(gains, losses):
    changes = np.repeat([1.0, -1.0, 0.0], [gains, losses, 7])
    exact = stats.binomtest(gains, gains + losses).pvalue
    assert swap_test(changes, QUICK) == pytest.approx(exact)


@pytest.mark.parametrize("tasks", [12, 16])
def test_changes_of_many_sizes_agree_with_every_swap(tasks):
    """Twelve are summed exactly, and sixteen by random swaps."""
    changes = np.random.default_rng(1).normal(0.3, 1, tasks)
    exact = stats.permutation_test(
        [changes], np.sum, permutation_type="samples", n_resamples=np.inf
    ).pvalue
    found = swap_test(changes, Resampling(20_000, 0))
    assert found == pytest.approx(exact, abs=0.01 if tasks == 16 else 1e-9)


def test_a_p_below_the_resamples_reach_is_an_upper_bound():
    assert 2 / 2**40 < swap_test(np.linspace(0.5, 1, 40), QUICK) < 1e-6


@pytest.mark.parametrize(
    "changes", [[1] * 9 + [-1], [1, 1, -1, -1], [1, -0.5, -0.5], np.linspace(-0.5, 0.9, 30)]
)
def test_swapping_the_sides_mirrors_the_result(changes):
    a, b = np.zeros(50), np.pad(changes, (0, 50 - len(changes))).astype(float)
    forth, back = paired_difference(a, b, QUICK), paired_difference(b, a, QUICK)
    assert (forth.low, forth.high, forth.p) == (-back.high, -back.low, back.p)


def test_holm():
    assert holm([0.04, None, 0.01, 0.03, 0.5]) == pytest.approx([0.09, None, 0.04, 0.09, 0.5])


@pytest.mark.parametrize(("tasks", "trials"), [(12, 1), (20, 4), (50, 1), (114, 4)])
def test_the_gate_seldom_fails_with_no_true_difference(tasks, trials):
    random = np.random.default_rng(tasks)
    failed = 0
    for _ in range(STUDIES):
        a, b = study(random, tasks, trials)
        # Drift follows success only in part, which gives the gate two chances to be wrong.
        drifts = (
            (random.random(s.shape) < np.where(s, 0.2, 0.7)) * random.random(s.shape)
            for s in (a, b)
        )
        rows = [
            paired_difference(*(side.mean(axis=0) for side in sides), QUICK)._asdict()
            | {"measure": measure}
            for measure, sides in (("success_rate", (a, b)), ("total_drift", drifts))
        ]
        failed += any(status_of(row, 0) == WORSE for row in rows)
    print(f"gate fails, {tasks} tasks x {trials}: {failed / STUDIES:.3f}")
    assert failed / STUDIES <= 0.06
    assert tasks < 100 or failed / STUDIES > 0.02


@pytest.mark.parametrize("tasks", [12, 20, 50])
def test_the_interval_covers_the_truth(tasks):
    random = np.random.default_rng(tasks)

    def rates(a, b):
        return (random.random((1, tasks)) < a, random.random((1, tasks)) < b)

    for name, draw, truth in (
        ("no difference", lambda: study(random, tasks, 1), 0),
        ("a fall, 4 trials", lambda: study(random, tasks, 4, 0.15), -0.15),
        ("nearly all tie", lambda: rates(1, 0.97), -0.03),
        ("0.72 to 0.18", lambda: rates(0.72, 0.18), -0.54),
        ("nearly all break", lambda: rates(0.97, 0.03), -0.94),
    ):
        found = [
            paired_difference(*(side.mean(axis=0) for side in draw()), QUICK)
            for _ in range(STUDIES)
        ]
        covered = np.mean([result.low <= truth <= result.high for result in found])
        print(f"covers, {tasks} tasks, {name}: {covered:.3f}")
        assert covered >= 0.9


@pytest.mark.parametrize(("tasks", "trials"), [(20, 1), (50, 1), (50, 4)])
def test_the_detectable_difference_is_found_about_four_times_in_five(tasks, trials):
    random = np.random.default_rng(tasks)
    counts = np.full(tasks, float(trials))
    plans = [
        plan(
            *(Sample(side.mean(axis=0), counts) for side in study(random, tasks, trials)),
            0.05,
            0.05,
        )
        for _ in range(100)
    ]
    fall = np.median([each.detectable for each in plans])
    studies = (study(random, tasks, trials, fall) for _ in range(STUDIES))
    power = np.mean([swap_test(b.mean(axis=0) - a.mean(axis=0), QUICK) < 0.05 for a, b in studies])
    print(f"finds {fall:.2f}, {tasks} tasks x {trials}: {power:.3f}")
    assert 0.72 <= power <= 0.92


def test_more_trials_cannot_make_up_for_tasks_that_truly_differ():
    trials = np.full(20, 4.0)
    a = np.repeat([1.0, 0.0], 10)
    found = plan(Sample(a, trials), Sample(1 - a, trials), 0.05, 0.05)
    assert found.trials_needed is None and found.tasks_needed > 3000
