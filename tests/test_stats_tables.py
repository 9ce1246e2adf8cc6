"""What `stats` and `sequence` say, against values worked out on paper."""

import copy

import pytest
from builders import READ, call, run, say
from patterns import conversation, golds, one_write_each, worked_run
from pytest import approx

from gd_sql.errors import QueryError
from gd_sql.store import keeping


def columns(found, *names):
    return found.only(list(names)).rows


def regraded(document):
    """The same conversations, of which the second is now a failure."""
    again = copy.deepcopy(document) | {"timestamp": "2026-02-02T00:00:00"}
    again["simulations"][1]["reward_info"]["reward"] = 0
    return again


def test_validity(worked):
    measures = "outcome with_gd coverage gd_mean gd_median omission_rate write_error_rate"
    measures += " share_misaligned writes_per_simulation"
    rows = worked.json("stats", "--part", "validity", "--rule", "exact")
    assert [[row[name] for name in measures.split()] for row in rows] == [
        approx(["success", 3, 3 / 4, 11 / 54, 0, 0, 1 / 5, 1 / 3, 5 / 4]),
        approx(["failure", 3, 3 / 4, 5 / 12, 1 / 4, 4 / 6, 2 / 4, 2 / 3, 1]),
    ]


def test_people_get_successes_and_failures_side_by_side(worked):
    latex = worked.cli("stats", "--part", "validity", "--format", "latex").stdout
    assert latex.index("Successes}") < latex.index("Failures}")
    printed = worked.said("stats")
    assert "exact 3 0.750 0.204 0.000 0.200 3 0.750 0.417 0.667 0.500" in printed
    assert "effective 3 0.750 0.204 0.000 0.200 3 0.750 0.333 0.667 0.333" in printed
    whole = worked.said("stats", "--part", "validity")
    assert "3 0.750 0.417 0.250 0.667 0.500 0.667 1.000" in whole


def test_each_score_has_its_own_auc(worked):
    found = worked.analysis("auc", rule="exact")
    assert columns(found, "score", "auc", "baseline_auc", "difference", "coverage") == [
        approx(("gd_mean", 6 / 9, 5 / 6, -1 / 6, 6 / 8)),
        approx(("gd_final", 7 / 9, 5 / 6, -1 / 18, 6 / 8)),
        approx(("gd_max", 11 / 18, 5 / 6, -2 / 9, 6 / 8)),
        approx(("write_error_rate", 7 / 9, 5 / 6, -1 / 18, 6 / 8)),
        approx(("omission_rate", 1, 5 / 6, 1 / 6, 7 / 8)),
        approx(("gd_or_omission", 3 / 4, 5 / 6, -1 / 12, 7 / 8)),
        approx(("total_drift", 1, 7 / 8, 1 / 8, 1)),
    ]
    assert set(columns(found, "auc_low", "difference_low", "note")) == {
        (None, None, "too few tasks for an interval")
    }
    assert found.answer == (
        "Mean GD does not clearly tell failures from successes in retail (AUC 0.67)."
    )
    with pytest.raises(QueryError, match="Choose from: gd_mean"):
        worked.stats(scores=["gd"])


def test_early_warning_says_how_late_it_is(worked):
    found = worked.analysis("early_warning", rule="exact")
    assert columns(found, "score", "auc", "share_complete", "progress") == [
        approx(("after_1_write", 1 / 2, 4 / 6, (4 * 2 / 3 + 2 / 7 + 2 / 5) / 6)),
        approx(("after_2_writes", 13 / 18, 5 / 6, (4 * 2 / 3 + 4 / 7 + 4 / 5) / 6)),
        approx(("after_3_writes", 7 / 9, 1, (4 * 2 / 3 + 6 / 7 + 4 / 5) / 6)),
    ]
    assert found.answer == (
        "The first write comes 56% of the way through a conversation on average, and in 67% of "
        "those with a write it is the only one."
    )


def test_sensitivity_agrees_with_stats_under_each_setting(lab, monkeypatch):
    document = worked_run()
    for each in document["simulations"]:
        each["messages"] += [*call(READ), *say("assistant", "Done.")]
    lab.load(document)
    monkeypatch.setattr(keeping, "BATCH_SIMULATIONS", 5)
    rows = lab.analysis("sensitivity", window=1).records()
    assert len(rows) == 2 * 3 * 4
    assert len({row["failure_mean"] for row in rows}) > 6
    for row in rows[::5]:
        settings = {name: row[name] for name in ("rule", "basis", "window")}
        [direct] = lab.analysis("auc", scores=["gd_mean"], **settings).records()
        for name in ("auc", "coverage", "failure_mean"):
            assert direct[name] == row[name]


def test_the_answer_says_which_way_and_how_the_flag_compares(lab):
    # Half of the failures make one right write of two, which the flag sees and GD does not.
    patterns = ["RR"] * 20 + ["WW"] * 10 + ["R"] * 10
    simulations = [conversation(p, t, int(t < 20)) for t, p in enumerate(patterns)]
    lab.load(run(simulations, golds([2] * 40)))
    lab.load(one_write_each("W" * 10 + "R" * 10, [1] * 10 + [0] * 10, domain="telecom"))
    found = lab.analysis("auc")
    assert found.answer == (
        "Mean GD is higher in failures than in successes in retail (AUC 0.75). It does worse than "
        "chance, being higher in successes, in telecom (AUC 0.00). It does worse than just "
        "flagging any mismatch with gold in retail (AUC lower by 0.25), and does exactly as well "
        "as that flag in telecom."
    )
    retail = found.records()[0]
    # The AUC is 1/2 + 1/2 of a share of 20 failures, whose standard error is 0.11.
    assert (retail["auc_low"], retail["auc_high"]) == approx((0.64, 0.86), abs=0.02)
    assert (retail["difference_low"], retail["difference_high"]) == approx((-0.36, -0.14), abs=0.02)
    assert lab.said("stats").startswith(found.answer)


def test_a_pool_holds_one_domain_and_counts_a_conversation_once(lab):
    original = worked_run()
    for name, document in (
        ("a", original),
        ("b", regraded(original)),
        ("c", worked_run(model="x")),
    ):
        lab.load(document, f"{name}.json")
    lab.load(worked_run(domain="airline", model="y"), "d.json")
    found = lab.analysis("auc", rule="exact", scores=["total_drift"])
    assert columns(found, "group_name", "domain", "failures", "successes") == [
        ("all runs", "retail", 9, 7),
        ("d", "airline", 4, 4),
        ("a", "retail", 4, 4),
        ("b", "retail", 5, 3),
        ("c", "retail", 4, 4),
    ]
    assert "8 earlier copies were dropped" in " ".join(found.notes)
    for name in ("early_warning", "sensitivity"):
        pools = columns(lab.analysis(name, rule="exact"), "group_name", "failures", "successes")
        assert pools[0] == ("all runs", 7, 5)
    assert columns(lab.analysis("validity", rule="exact", by="domain"), "simulations")[2:] == [
        (7,),
        (9,),
    ]


RISING = "R" * 12 + "W" * 12


def trends(lab, **options):
    found = lab.analysis("trend", **options)
    return found, {r["experiment"]: r for r in found.records() if r["score"] == "gd_mean"}


@pytest.mark.parametrize(("marks", "word"), [(RISING, "rises"), (RISING[::-1], "falls")])
def test_a_real_trend_is_found(lab, marks, word):
    lab.load(one_write_each(marks), "only.json")
    found, rows = trends(lab)
    assert found.answer == (
        f"Mean GD {word} from task to task. Omission rate {word} from task to task."
    )
    assert rows["only"]["curve"] == [mark == "W" for mark in marks]
    assert (rows["only"]["mean"], rows["only"]["controlled_n"]) == (0.5, 0)
    assert rows["only"]["rho_within"] == approx(0.867 if word == "rises" else -0.867, abs=0.001)


@pytest.mark.parametrize("decisive", ["p", "controlled_p"])
@pytest.mark.parametrize(
    ("resamples", "p", "verdict", "said"),
    [(19, 0.05, "no clear trend", "shows no clear trend"), (20, 1 / 21, "rises", "rises")],
)
def test_a_trend_is_clear_only_below_a_p_of_5_percent(lab, decisive, resamples, p, verdict, said):
    """No shuffle rises as steeply as these scores, so p is 1 / (resamples + 1)."""
    lab.load(one_write_each(RISING), "rising.json")
    if decisive == "controlled_p":
        lab.load(one_write_each("R" * 24, model="other"), "perfect.json")
    found, rows = trends(lab, resamples=resamples)
    assert (rows["rising"][decisive], rows["rising"]["verdict"]) == (p, verdict)
    assert found.answer.startswith(f"Mean GD {said} from task to task.")


def test_an_easy_domain_before_a_hard_one_is_no_trend(lab):
    lab.load(one_write_each("RRRWRRR" * 4), experiment="both")
    lab.load(one_write_each("WWWRWWW" * 4, hour=1, domain="airline"), experiment="both")
    found, rows = trends(lab)
    assert rows["both"]["rho"] > 0.5
    assert (rows["both"]["rho_within"], rows["both"]["p"]) == approx((0, 1))
    assert found.answer.startswith("Mean GD shows no clear trend from task to task.")


def test_other_experiments_tell_harder_tasks_from_drift(lab):
    first = one_write_each(RISING)
    lab.load(first, "first.json")
    lab.load(regraded(first), "copy.json")
    lab.load(one_write_each(RISING, model="b"), "alike.json")
    lab.load(one_write_each("R" * 24, model="c"), "perfect.json")

    def first_among(*runs):
        row = trends(lab, runs=["first", *runs])[1]["first"]
        return row["controlled_n"], row["verdict"]

    assert first_among("alike") == (24, "due to the tasks")
    assert first_among("perfect") == (24, "rises")
    assert first_among("copy") == (0, "rises")
    baselines = "select gd_mean from task_baselines where task_id = '23' order by experiment"
    assert lab.rows(baselines) == [(1 / 2,), (1 / 2,), (1 / 2,), (1,)]


@pytest.mark.parametrize(("rising", "how_many"), [(1, "no more"), (4, "more")])
def test_many_sequences_are_judged_against_chance(lab, rising, how_many):
    simulations = [
        conversation(mark, task, trial=trial)
        for trial in range(10)
        for task, mark in enumerate(RISING if trial < rising else "RWWR" * 6)
    ]
    lab.load(run(simulations, golds([1] * 24)))
    assert trends(lab)[0].answer.startswith(
        f"Mean GD rises in {rising} of 10 sequences, which is {how_many} than chance would give."
    )
