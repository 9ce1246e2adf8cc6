"""What `dynamics` says, on conversations worked out on paper and with planted effects."""

import numpy as np
import pytest
from builders import WRITE, call, gold, order, run, say, simulation
from conftest import Lab
from patterns import conversation, golds, worked_run
from pytest import approx

EFFECTS = ("snowballing", "depth", "context")


def planted_run(rng, effect, model, sign, writes):
    """Three writes a task. Each is also added to `writes`, for the test to fit its own slope."""
    simulations = []
    for task in range(40):
        for trial in range(2):
            steps, turn, was_wrong = [], 0, None
            for number in range(3):
                pause, doublings = rng.integers(4), rng.uniform(10, 12)
                turn += pause + 1
                tokens = round(2**doublings)
                x = {"snowballing": was_wrong, "depth": turn / 10, "context": np.log2(tokens)}
                push = {
                    "snowballing": bool(was_wrong),
                    "depth": turn / 10,
                    "context": doublings / 2 - 5,
                }
                was_wrong = bool(
                    rng.random() < 0.4 + task / 200 + sign * (push[effect] - 0.5) * 0.7
                )
                write = call(WRITE, order("wrong" if was_wrong else number))
                write[0]["usage"] = {"prompt_tokens": tokens, "completion_tokens": 1}
                steps += [say("assistant", "One moment.")] * pause + [write]
                writes.append((task, number, model, x[effect], was_wrong))
            simulations.append(simulation(*steps, task=str(task), trial=trial))
    return run(simulations, golds([3] * 40), domain=effect, model=model)


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """A domain named after each effect, in which only that effect is planted.

    Snowballing and depth make errors more likely, and a longer context makes them less likely.
    """
    lab, rng, writes = Lab(tmp_path_factory.mktemp("planted")), np.random.default_rng(0), {}
    for effect, sign in zip(EFFECTS, (1, 1, -1), strict=True):
        for model in "ab":
            lab.load(planted_run(rng, effect, model, sign, writes.setdefault(effect, [])))
    return lab, writes


@pytest.mark.parametrize(
    ("effect", "verdict", "words"),
    [
        ("snowballing", "more errors", "more often misaligned after a misaligned one"),
        ("depth", "more errors", "more often misaligned in a later turn"),
        ("context", "fewer errors", "less often misaligned in a longer context"),
    ],
)
def test_a_planted_effect_is_found(planted, effect, verdict, words):
    lab, writes = planted
    found = lab.analysis("dynamics", domains=[effect], rule="exact")
    [row] = [row for row in found.records() if row["effect"] == effect]
    known = [write for write in writes[effect] if write[3] is not None]
    x, y = (np.array([write[place] for write in known], float) for place in (3, 4))
    dummies = [[write[:2] == key for write in known] for key in {write[:2] for write in known}]
    dummies.append([write[2] == "a" for write in known])
    slope = np.linalg.lstsq(np.column_stack([x, *dummies]), y)[0][0]
    assert (row["writes"], row["tasks"], row["verdict"]) == (len(known), 40, verdict)
    assert (row["raw"], row["controlled"]) == approx((np.polyfit(x, y, 1)[0], slope), abs=1e-6)
    assert found.answer.startswith("With task and experiment held fixed, a write is")
    assert f"{words} in {effect} ({100 * slope:+.0f} points)" in found.answer


def test_domains_are_pooled_first_under_both_rules(planted):
    rows = planted[0].json("dynamics", "--resamples", 200)
    assert [(row["domain"], row["rule"], row["writes"]) for row in rows[:6]] == [
        ("all domains", rule, writes)
        for rule in ("exact", "effective")
        for writes in (960, 1440, 1440)
    ]
    assert len(rows) == 4 * 6
    by_model = planted[0].analysis("dynamics", by="model", rule="exact").records()
    assert [(row["group_name"], row["writes"]) for row in by_model[:6:3]] == [
        ("a", 480),
        ("b", 480),
    ]


def test_hard_tasks_alone_make_only_a_raw_effect(lab):
    # Within a task the two writes are independent, but for one more trial that varies by task.
    easy, hard = "RR " * 9 + "RW WR " * 3 + "WW", "WW " * 9 + "RW WR " * 3 + "RR"
    simulations = [
        conversation(pattern, task, trial=trial)
        for task in range(24)
        for trial, pattern in enumerate(
            [*(hard if task % 2 else easy).split(), "RW" if task % 4 < 2 else "RR"]
        )
    ]
    lab.load(run(simulations, golds([2] * 24)))
    found = lab.analysis("dynamics")
    assert found.records()[0]["verdict"] == "raw effect only"
    assert found.answer == (
        "With task and experiment held fixed, drift does not clearly build up. Only the raw rates "
        "show an effect of snowballing. These runs cannot tell about depth or context."
    )


def test_one_trial_of_one_run_cannot_tell(lab):
    lab.load(worked_run())
    sql = "select task_id, write_number, turn, is_after_misaligned, is_misaligned "
    sql += "from write_dynamics where task_id in ('1', '4') order by all"
    exact = [
        ("1", 1, 1, None, True),
        ("1", 2, 2, True, False),
        ("1", 3, 3, False, False),
        ("4", 1, 1, None, False),
        ("4", 2, 2, False, True),
    ]
    assert (lab.rows(sql), lab.rows(sql, rule="effective")) == (exact, exact[:4])
    assert lab.rows("select turn, writes, misaligned from errors_by_turn order by 1") == [
        (1, 6, 2),
        (2, 2, 1),
        (3, 1, 0),
    ]
    found = lab.analysis("dynamics", rule="exact")
    assert found.only(["effect", "controlled", "verdict", "note"]).rows == [
        ("snowballing", None, "cannot tell", "nothing to compare within a task and write number"),
        ("depth", None, "cannot tell", "nothing to compare within a task and write number"),
        ("context", None, "cannot tell", "the files give no prompt tokens"),
    ]
    assert found.records()[0]["raw"] == approx(-1 / 2)
    assert lab.cli("dynamics").stdout.startswith("These runs cannot tell whether drift builds up.")


def test_recovery_needs_a_failed_attempt_before_the_gold_write(lab):
    refused_then_accepted = simulation(call(WRITE, order(0), error=True), call(WRITE, order(0)))
    patterns = ("WR", "XR", "W", "XW", "RW", "R", "U", "")
    simulations = [conversation(p, 0, trial=t) for t, p in enumerate(patterns, 1)]
    lab.load(run([refused_then_accepted, *simulations], [gold(WRITE, order(0))]))
    found = lab.analysis("recovery")
    # Under the exact rule a rejected call takes the gold write itself.
    assert found.only(["rule", "attempted", "recovered"]).rows == [
        ("exact", 4, 2),
        ("effective", 5, 3),
    ]
    assert found.answer == (
        "After a failed attempt, the gold write was made later in 2 of 4 cases (50%)."
    )


@pytest.mark.parametrize(
    ("recovered", "verdict"),
    [(3, "usually does not"), (10, "about half"), (17, "usually recovers")],
)
def test_the_verdict_on_recovery(lab, recovered, verdict):
    simulations = [conversation("WR" if task < recovered else "W", task) for task in range(20)]
    lab.load(run(simulations, golds([1] * 20)))
    [row] = lab.analysis("recovery", rule="exact").records()
    assert (row["recovery_rate"], row["verdict"]) == (recovered / 20, verdict)


def test_an_effect_over_all_domains_is_not_claimed_of_each(planted):
    assert "in all domains taken together (" in planted[0].analysis("dynamics", rule="exact").answer
