"""Sequences, pools and the options of the analyses."""

import json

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


def test_a_pool_counts_a_conversation_once_and_takes_the_last_copy(lab):
    first = small_run()
    regraded = json.loads(json.dumps(first))
    regraded["simulations"][1]["reward_info"]["reward"] = 1.0
    lab.load(first, "z.json", experiment="study")
    lab.load(regraded, "a.json", experiment="study")
    lab.load(small_run(model="other"), "other.json")
    sql = "select group_name, simulations, successes, misaligned from score_summary order by 1"
    assert lab.rows(sql) == [("other", 3, 1, 1), ("study", 3, 2, 1)]
    assert lab.rows(sql, by="domain") == [("all runs", 6, 3, 2)]
    assert lab.rows(sql, by="model") == [("m", 3, 2, 1), ("other", 3, 1, 1)]
    assert lab.rows(sql, by="run") == [("a", 3, 2, 1), ("other", 3, 1, 1), ("z", 3, 1, 1)]
    assert lab.rows(sql, runs=["z"]) == [("study", 3, 1, 1)]
    of_study = {"experiments": ["study"]}
    assert lab.one("select count(*) from simulation_scores", **of_study) == 6
    for sql, right in {
        "select max(k) from pass_k": 3,
        "select count(*) from sequence_simulations": 3,
        "select sum(checks) from reconciliation": 2,
        "select sum(scored) from distribution": 3,
        "select sum(writes) from hotspots": 2,
        "select sum(wrong_writes) from argument_hotspots": 1,
        "select sum(failures) from cause_summary": 1,
        "select sum(omitted) from omissions_by_cause": 2,
        "select max(trials) from suspect_tasks": 3,
    }.items():
        assert lab.one(sql, **of_study) == right, sql
    assert "counts once: 3 earlier copies were dropped" in lab.said("summary")


def test_a_run_that_states_no_model_shares_conversations_with_any(lab):
    for model in ("a", None, "b"):
        regraded = small_run(model=model)
        regraded["simulations"][1]["reward_info"]["reward"] = 0.0 if model else 0.5
        lab.load(regraded, f"{model}.json")
    sql = "select distinct run_name from pooled_scores order by 1"
    assert lab.rows(sql, by="domain", runs=["a", "None"]) == [("None",)]
    assert lab.rows(sql, by="domain", runs=["None", "b"]) == [("b",)]
    assert lab.rows(sql, by="domain", runs=["a", "b"]) == [("a",), ("b",)]


def test_runs_with_no_domain_are_pooled_only_within_an_experiment(lab):
    for trial, experiment in enumerate(["e", "e", None]):
        lab.load(simulation(RIGHT, checks=[(gold(), True)], trial=trial), experiment=experiment)
    sql = "select group_name, max(k) from pass_k group by 1 order by 1"
    assert lab.rows(sql, by="domain") == [("e", 2), ("run3", 1)]
    assert "taken to share one" in lab.said("summary")


def test_gold_that_varies_alike_on_both_sides_does_not_differ(lab):
    for model in "ab":
        checked = [simulation(checks=[(gold(WRITE, order(n)), False)]) for n in (1, 2)]
        lab.load(run(checked, model=model))
    assert "gold differs" not in lab.said("compare", "run1", "run2")


def test_a_suspicion_that_comes_from_the_rule_does_not_persist(lab):
    tool = "return_delivered_order_items"
    reordered = simulation(call(tool, {"item_ids": [2, 1]}), reward=1)
    tasks = {"0": [gold(tool, {"item_ids": [1, 2]})], "1": [gold()]}
    lab.load(run([reordered, simulation(task="1", reward=1)], tasks))
    assert [(r["task_id"], r["persists"]) for r in lab.json("suspects")] == [
        ("1", True),
        ("0", False),
    ]


def test_loose_arguments_to_the_api(demo):
    summary = demo.summary(exclude_tasks=[12], runs="synthetic-small_retail")
    assert summary["simulations"][0].as_py() == 117
    assert set(demo.stats(scores="gd_max", rule="exact")["score"].to_pylist()) == {"gd_max"}
    for mistake in ({"runs": []}, {"scores": ["gd"]}, {"rule": "loose"}, {"window": 0}):
        with pytest.raises(QueryError):
            demo.stats(**mistake)
