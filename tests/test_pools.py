"""What a pool holds, and what is said of it: copies, exclusions, and runs of another mode."""

import pytest
from builders import WRITE, call, gold, graded, order, run, simulation
from conftest import Lab
from lettered import lettered
from output import opening

from gd_sql.analysis.comparison.sides import default_pairs

ONCE = " Here a conversation that several groups hold counts once."


@pytest.fixture(scope="module")
def copied(tmp_path_factory):
    """Two experiments hold the same two conversations, and the second has a third."""
    lab = Lab(tmp_path_factory.mktemp("copied"))
    wrong = simulation(call(WRITE, order(2)))
    extra = simulation(call(), call("resume_line", {}), reward=1.0, trial=1)
    both = [wrong, graded(extra, basis=["ENV_ASSERTION"])]
    lab.load(run(both, [gold()]), "first.json")
    again = run([*both, simulation(call(), reward=1.0, trial=2)], [gold()])
    lab.load(again | {"timestamp": "2026-02-02T00:00:00"}, "again.json")
    return lab


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("causes", "with 1 of 1 failure (100%)"),
        ("missed_harm", "1 success made an unwanted write"),
        ("tool_hotspots", "goes wrong in 1 failure,"),
        ("arguments", "in 1 write:"),
        ("recovery", "in 0 of 1 cases"),
    ],
)
def test_an_answer_counts_a_conversation_once(copied, name, words):
    apart = copied.analysis(name, by="experiment")
    assert {row[0] for row in apart.rows} == {"first", "again"}
    assert words in apart.answer
    assert apart.answer == copied.analysis(name, by="domain").answer + ONCE


def test_agreement_with_the_benchmark_counts_a_conversation_once(lab):
    shared = [graded(simulation(call(), checks=[(gold(), True)], reward=1.0), db_match=True)]
    lab.load(run(shared), "first.json")
    own = simulation(call(), checks=[(gold(), False)], trial=1)
    lab.load(run([*shared, own]) | {"timestamp": "2026-02-02T00:00:00"}, "again.json")
    found = lab.analysis("reconciliation", rule="exact")
    assert [row["checks"] for row in found.records()] == [2, 1]
    assert found.brief.rows == [("retail", 2, 1, 1, 1)]
    assert found.answer.startswith("gd-sql reproduces 1 of the benchmark's 2 action checks.")
    assert found.answer.endswith(ONCE)


def test_the_screen_has_that_answer_too(copied):
    printed = copied.said("causes", "--by", "run")
    assert "with 1 of 1 failure" in printed and "1 success made an unwanted write" in printed


@pytest.fixture(scope="module")
def helped(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("helped"))
    lab.load(lettered("RW" * 7, domain="airline"), "alone.json")
    lab.load(lettered("R" * 14, agent="llm_agent_gt"), "told.json")
    lab.load(lettered("W" * 14, model="other"), "untold.json")
    lab.load(lettered("R", model=None, domain=None, user="dummy_user"), "nameless.json")
    return lab


@pytest.mark.parametrize(
    ("name", "column", "starred"),
    [("dynamics", "domain", {"retail", "all domains"}), ("trend", "experiment", {"told"})],
)
def test_every_row_that_holds_a_run_shown_the_gold_has_a_star(helped, name, column, starred):
    found = helped.analysis(name)
    assert {found.records()[place][column] for place in found.starred} == starred


def test_a_verdict_says_at_once_that_a_side_was_shown_the_gold(helped):
    answer = opening(helped.cli("compare", "untold", "told").stdout)
    assert answer.startswith("told is better than untold")
    assert "The agent of told was shown the gold actions" in answer


def test_a_ranking_says_that_an_exclusion_can_cost_shared_tasks(helped):
    said = "is no longer shared"
    assert said in " ".join(helped.analysis("leaderboard", exclude_causes="wrong_arguments").notes)
    assert said not in " ".join(helped.analysis("leaderboard").notes)


def test_a_cause_can_be_excluded_as_it_is_printed(helped):
    rows = helped.json("summary", "--run", "alone", "--exclude-cause", "wrong arguments")
    assert (rows[0]["simulations"], rows[0]["success_rate"]) == (7, 1)


def test_solo_runs_of_a_model_are_compared_apart_as_they_are_ranked(lab):
    lab.load(lettered("RW", model="a"), "a1.json")
    lab.load(lettered("RR", model="a", user="dummy_user", day=2), "a2.json")
    lab.load(lettered("WW", model="b", day=3), "b1.json")
    with lab.session(by="model") as session:
        pairs = default_pairs(session)
    assert [(a.name, b.name, len(a.runs)) for a, b in pairs] == [
        ("a", "b", 1),
        ("a", "a (solo)", 1),
    ]
    assert set(lab.leaderboard(by="model")["group_name"].to_pylist()) == {"a", "b", "a (solo)"}
    assert set(lab.summary(by="model")["group_name"].to_pylist()) == {"a", "b", "a (solo)"}
    [ordinary], [solo] = (lab.compare(a, "b", "verdicts").to_pylist() for a in ("a", "a (solo)"))
    assert (ordinary["success_rate_a"], solo["success_rate_a"]) == (0.5, 1)
    assert ordinary["caveats"] is None and "a (solo) ran in solo mode" in solo["caveats"]

    lab.load(lettered("RR", model="c", day=4), "c1.json")
    assert lab.show("1:0", runs=["a1"], against="passing").other["run_name"] == "c1"

    lab.rename("a?", experiment="both")
    [row] = lab.compare("both", "b", "verdicts").to_pylist()
    assert "Part of both ran in solo mode" in row["caveats"]
    with lab.session() as session:
        assert [b.name for _, b in default_pairs(session)] == ["b1", "c1", "both (solo)"]


@pytest.mark.parametrize("by", ["experiment", "run", "model", "domain"])
def test_python_names_a_runs_group_as_the_views_do(helped, by):
    with helped.session(by=by) as session:
        named = dict(session.rows("select distinct run_id, group_name from included_simulations"))
        assert {run.run_id: run.group(by) for run in session.runs} == named
