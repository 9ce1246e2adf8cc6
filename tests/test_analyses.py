"""Sequences, comparisons, early warning and sensitivity."""

import pytest
from builders import WRITE, call, gold, order, run, say, simulation, small_run

from gd_sql import QueryError

RIGHT, WRONG = call(), call(WRITE, order(2))
TASKS = {str(task): [gold()] for task in range(20)}


def test_three_domains_make_one_sequence_per_trial(lab):
    # The files' simulations interleave in time, and the order of ingest is not that order.
    for domain, minute, steps in (
        ("telecom", 2, []),
        ("retail", 1, [WRONG]),
        ("airline", 0, [RIGHT]),
    ):
        simulations = [
            simulation(*steps, task=str(t), trial=trial, start_time=f"2026-01-01T0{t}:0{minute}:00")
            for trial in range(3)
            for t in (1, 0)
        ]
        lab.load(run(simulations, TASKS, domain=domain), experiment="study")
    lab.load(small_run(), "apart.json")
    sql = "select step, domain, task_id, a, m, gd from gd_sequence "
    sql += "where experiment = 'study' and trial = {} order by 1"
    for trial in range(3):
        assert lab.rows(sql.format(trial), window=3) == [
            (1, "airline", "0", 1, 0, 0),
            (2, "retail", "0", 1, 1, 1 / 2),
            (3, "airline", "1", 2, 1, 1 / 3),
            (4, "retail", "1", 1, 2, 2 / 3),
        ]
    sql = "select rolling_omission_rate from sequence_simulations where trial = 1 order by place"
    assert [r for (r,) in lab.rows(sql, window=2, experiments=["study"])] == [
        0,
        0.5,
        1,
        0.5,
        0.5,
        1,
    ]
    rows = [
        row
        for row in lab.json("sequence", "--experiment", "study")
        if row["score"] == "total_drift"
    ]
    assert [(row["trial"], row["n"]) for row in rows] == [(0, 6), (1, 6), (2, 6)]


def test_the_sequence_fills_forward_across_simulations(lab):
    quiet = simulation(say("assistant", "Hi"), task="1", trial=None)
    lab.load(run([simulation(WRONG, trial=None), quiet], TASKS))
    assert lab.rows("select n, gd from gd_sequence order by step", basis="turns", window=1) == [
        (1, 1),
        (0, 1),
    ]


def test_a_real_trend_is_found(lab):
    lab.load(run([simulation(RIGHT if int(t) < 10 else WRONG, task=t) for t in TASKS], TASKS))
    row = lab.table("trend").to_pylist()[0]
    assert (row["score"], row["mean"]) == ("gd_mean", 0.5)
    assert row["rho"] > 0.8 and row["p"] < 0.01


def test_compare_pairs_by_task(lab):
    before = [
        simulation(WRONG, task=str(t), trial=k) for t in range(12) for k in range(1 + 2 * (t == 0))
    ]
    after = [simulation(RIGHT if t else WRONG, task=str(t), reward=int(t > 0)) for t in range(10)]
    lab.load(run(before, TASKS), "before.json")
    lab.load(run(after[:5], TASKS), experiment="after")
    lab.load(run(after[5:], TASKS), experiment="after")
    rows = {row["measure"]: row for row in lab.compare("before", "after").to_pylist()}
    assert {name: round(row["difference"], 9) for name, row in rows.items()} == {
        "success_rate": 0.9,
        "gd_mean": -0.9,
        "omission_rate": -0.9,
        "total_drift": -0.9,
    }
    assert rows["gd_mean"]["tasks"] == 10
    assert rows["gd_mean"]["p"] < 0.02 and rows["gd_mean"]["high"] < 0
    [tool] = lab.compare("before", "after", "tools").to_pylist()
    assert (tool["tool"], tool["misaligned_a"], tool["change"]) == (WRITE, pytest.approx(1), -1.8)
    assert len(lab.compare("before", "after", "tasks")) == 9
    printed = lab.cli("compare", "before", "after").stdout
    assert "10 tasks shared and compared, 2 only in A, 0 only in B" in printed
    assert "gold differs" not in printed
    with pytest.raises(QueryError, match="both sides"):
        lab.compare("after", "run1")


def test_equal_task_ids_of_two_domains_do_not_pair(lab):
    lab.load(small_run())
    lab.load(small_run(domain="airline"))
    assert {(r["difference"], r["tasks"]) for r in lab.compare("run1", "run2").to_pylist()} == {
        (None, 0)
    }


def test_early_warning_knows_only_the_first_writes(lab):
    golds = [gold(WRITE, order(n)) for n in (1, 3, 4)]
    second, third = call(WRITE, order(3)), call(WRITE, order(4))
    simulations = [
        simulation(RIGHT, second, third, reward=1),
        simulation(RIGHT, WRONG),
        simulation(RIGHT, second, WRONG),
        simulation(),
    ]
    lab.load(run(simulations, golds))
    rows = lab.table("early_warning", rule="exact").to_pylist()
    assert [(row["auc"], row["coverage"]) for row in rows] == [(0.5, 0.75), (0.75, 0.75), (1, 0.75)]


def test_sensitivity_agrees_with_stats_under_each_setting(demo):
    rows = demo.table("sensitivity", window=2).to_pylist()
    assert len(rows) == 2 * 3 * 4
    assert len({row["auc"] for row in rows}) > 6
    for row in rows[::5]:
        settings = {name: row[name] for name in ("rule", "basis", "window")}
        direct = demo.stats(resamples=1, **settings).to_pylist()[0]
        assert (direct["auc"], direct["coverage"]) == (row["auc"], row["coverage"])


def test_stats_pools_a_domains_runs_beside_them_and_never_two_domains(lab):
    for options in ({}, {"model": "x"}, {"domain": "airline"}):
        lab.load(small_run(**options))

    def groups(**options):
        rows = lab.stats(rule="exact", **options).to_pylist()
        return [(r["group_name"], r["failures"]) for r in rows if r["score"] == "total_drift"]

    assert groups() == [("all runs", 4), ("run3", 2), ("run1", 2), ("run2", 2)]
    assert groups(by="domain") == [("all runs", 2), ("all runs", 4)]
    assert groups(by="run", domains=["retail"]) == [("run1", 2), ("run2", 2)]


def test_intervals_follow_the_seed(demo):
    first, again, other = (demo.stats(seed=seed)["auc_low"] for seed in (1, 1, 2))
    assert first == again != other


def test_runs_with_no_domain_are_pooled_only_within_an_experiment(lab):
    for trial, experiment in enumerate(["e", "e", None]):
        lab.load(simulation(RIGHT, checks=[(gold(), True)], trial=trial), experiment=experiment)
    sql = "select group_name, max(k) from pass_k group by 1 order by 1"
    assert lab.rows(sql, by="domain") == [("e", 2), ("run3", 1)]
    assert "taken to share one" in " ".join(lab.cli("summary").stdout.split())


def test_gold_that_varies_alike_on_both_sides_does_not_differ(lab):
    for model in "ab":
        checked = [simulation(checks=[(gold(WRITE, order(n)), False)]) for n in (1, 2)]
        lab.load(run(checked, model=model))
    assert "gold differs" not in lab.cli("compare", "run1", "run2").stdout


def test_a_suspicion_that_comes_from_the_rule_does_not_persist(lab):
    tool = "return_delivered_order_items"
    reordered = simulation(call(tool, {"item_ids": [2, 1]}), reward=1)
    tasks = {"0": [gold(tool, {"item_ids": [1, 2]})], "1": [gold()]}
    lab.load(run([reordered, simulation(task="1", reward=1)], tasks))
    assert [(r["task_id"], r["persists"]) for r in lab.json("suspects")] == [
        ("0", False),
        ("1", True),
    ]


def test_loose_arguments_to_the_api(demo):
    assert demo.summary(exclude_tasks=[12], runs="synthetic-demo")["simulations"][0].as_py() == 117
    assert demo.stats(scores="gd_max", rule="exact")["score"].to_pylist() == ["gd_max"]
    for mistake in ({"runs": []}, {"scores": ["gd"]}, {"rule": "loose"}, {"window": 0}):
        with pytest.raises(QueryError):
            demo.stats(**mistake)
