"""Verdicts, what moved, and what else differs between two sides."""

import copy

import pytest
from builders import WRITE, save
from conftest import Lab
from lettered import EXTRA, lettered, rounded

from gd_sql.analysis.comparison import compare
from gd_sql.analysis.comparison.sides import default_pairs
from gd_sql.errors import QueryError

SETUP = {"max_steps": 200, "retrieval_config": "bm25"}
BEFORE = "W" * 6 + "N" * 4 + "R" * 10
RUNS = {
    # `after` is the earlier file, and the larger name: only the words say which is the baseline.
    "before": lettered(BEFORE, day=2, **SETUP),
    "after": lettered("R" * 19 + "X", **SETUP),
    "same": lettered("R" + BEFORE[1:19] + "W", day=3),
    "broken": lettered(BEFORE[:10] + "N" * 7 + "RRR", day=4),
    "retried": lettered(BEFORE[:10] + "J" * 10, day=5),
    "odd": lettered(
        BEFORE[:8] + "E" * 10 + "..RR",
        other_gold=[3],
        agent="llm_agent_gt",
        max_steps=30,
        retrieval_config="grep",
    ),
    # Two trials of a few tasks, for the views.
    "first": lettered("RRWNRXRR", "RRWRRXRR", domain="airline", model="one"),
    "second": lettered("WRRRJWR.R", "NWRRJWR.R", domain="airline", model="two", day=2),
}
RUNS["odd"]["info"]["user_info"]["llm"] = "other"
RUNS["first_regraded"] = copy.deepcopy(RUNS["first"])
RUNS["first_regraded"]["simulations"][6]["reward_info"]["reward"] = 0.0


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("runs"))
    paths = [save(document, lab.folder / f"{name}.json") for name, document in RUNS.items()]
    lab.ingest(paths[:-1])
    lab.ingest(paths[-1])
    return lab


def test_the_views(runs):
    with runs.session() as session:
        session.rows("set variable gd_a = ['first']; set variable gd_b = ['second']")
        tasks, moved, tools, causes = (
            rounded(session.rows(f"select * exclude (domain, comparison) from {sql}"))
            for sql in (
                "compared_tasks order by task_id",
                "(select domain, comparison, direction, place, tasks_in_direction, task_id "
                "from moved_tasks) order by all",
                "compared_tools order by tool",
                "compared_causes order by cause",
            )
        )
    # After the task, each side's simulations, success, GD, omission and drift. Then whether the
    # gold differs, and each side's simulations that have a reward.
    assert tasks == [
        ("0", 2, 2, 1, 0, 0, 1, 0, 1, 0, 1, False, 2, 2),
        ("1", 2, 2, 1, 0.5, 0, 0.5, 0, 0.5, 0, 0.5, False, 2, 2),
        ("2", 2, 2, 0, 1, 1, 0, 1, 0, 1, 0, False, 2, 2),
        ("3", 2, 2, 0.5, 1, 0, 0, 0.5, 0, 0.5, 0, False, 2, 2),
        ("4", 2, 2, 1, 1, 0, 0.75, 0, 0, 0, 0.5, False, 2, 2),
        ("5", 2, 2, 0, 0, 0.25, 1, 0, 1, 0.5, 1, False, 2, 2),
        ("6", 2, 2, 1, 1, 0, 0, 0, 0, 0, 0, False, 2, 2),
        ("7", 2, 0, 1, None, 0, None, 0, None, 0, None, False, 2, 0),
        ("8", 0, 2, None, 1, None, 0, None, 0, None, 0, False, 0, 2),
    ]
    assert moved == [
        ("broken", 1, 2, "0"),
        ("broken", 2, 2, "1"),
        ("fixed", 1, 2, "2"),
        ("fixed", 2, 2, "3"),
        ("more drift", 1, 2, "4"),
        ("more drift", 2, 2, "5"),
    ]
    # Seven tasks are shared, so each side has 14 simulations.
    assert tools == rounded(
        [(WRITE, 2 / 14, 6 / 14, 3 / 14, 5 / 14, 6 / 14), (EXTRA, 2 / 14, 0, 0, 0, -2 / 14)]
    )
    assert causes == rounded(
        [
            ("unwanted_write", 2, 0, 2 / 14, 0, -2 / 14),
            ("write_skipped", 1, 1, 1 / 14, 1 / 14, 0),
            ("wrong_arguments", 2, 4, 2 / 14, 4 / 14, 2 / 14),
        ]
    )


def test_one_candidate(runs):
    printed = runs.said("compare", "before", "after")
    assert printed.startswith(
        "after is better than before in retail. Success goes from 50% to 95% on 20 tasks "
        "(+45 points, 95% interval +"
    )
    assert "with 10 fixed and 1 broken. Total drift falls from 0.50 to 0.03." in printed
    assert "B (after) minus A (before)" in printed
    assert "retail success rate 20 1.000 0.500 0.950 0.450 " in printed
    assert "retail mean GD 16 0.800 0.375 0.016 -0.359 " in printed
    assert "Tasks that moved: 1 broken, 10 fixed " in printed
    assert "broken retail 19 1.000 0.000 0.000 0.500 fixed retail 0 0.000 1.000" in printed
    assert (
        "Causes that grew: unwanted write (+5 points). Causes that shrank: wrong arguments "
        "(-30 points) and write skipped (-20 points)."
    ) in printed
    assert "differs" not in printed and "depends on the rule" not in printed


def test_several_candidates(runs):
    candidates = ["after", "same", "broken", "retried"]
    rows = runs.compare("before", candidates, "verdicts").to_pylist()
    assert [(r["run_a"], r["run_b"], r["verdict"], r["fixed"], r["broken"]) for r in rows] == [
        ("before", "after", "better", 10, 1),
        ("before", "same", "no clear difference", 1, 1),
        ("before", "broken", "worse", 0, 7),
        ("before", "retried", "more drift", 0, 0),
    ]
    # Sign tests of 10 against 1 and of 7 against 0, times 4 and times 3 by Holm's rule.
    assert [row["p"] for row in rows] == pytest.approx([24 / 2048, 1, 2 / 128, 1])
    assert [row["p_holm"] for row in rows] == pytest.approx([4 * 24 / 2048, 1, 3 * 2 / 128, 1])
    assert [row["detectable"] is not None for row in rows] == [False, True, False, True]
    assert rows[3]["caveats"] == (
        "How retried compares with before in retail depends on the rule: paired by task, total "
        "drift is 0.750 against 0.500 (clearly worse) under exact, but 0.500 against 0.500 (not "
        "clear) under effective."
    )
    assert runs.said("compare", "before", *candidates).startswith(
        "Against before, with Holm's correction for several candidates. Better: after. "
        "Worse: broken. More drift: retried. No clear difference: same."
    )


def test_an_unclear_verdict_says_what_it_would_take(runs):
    # With z = 1.96 + 0.84 and a variance of 2/19, 20 d^2 = z^2 (2/19 + d/2) gives 0.32. But the
    # test needs z^2 = 7.85 tasks to change, which is 39% of these. For d = 0.1 the same equation
    # gives 122 tasks, and 6.1 trials.
    [row] = runs.compare("before", "same", "verdicts", detect=0.1).to_pylist()
    assert row["sentence"].endswith(
        "These runs could detect a change in success of about 39 points or more. A change of 10 "
        "points would need at least 7 trials per task, or about 122 tasks."
    )


def test_what_else_differs_is_named_with_its_side(runs):
    [row] = runs.compare("before", "odd", "verdicts").to_pylist()
    assert row["caveats"] == (
        "The agent of odd was shown the gold actions, so its scores say little about the model. "
        "odd lost 10 of its 20 simulations to infrastructure errors. They are left out. "
        "Between before and odd, the gold differs in 1 task (3). Each is scored against its own. "
        "The task sets differ: 18 tasks shared and compared, 2 only in before, 2 only in odd. "
        "The user model differs: u in before, other in odd. "
        "The step limit differs: 200 in before, 30 in odd. "
        "The agent implementation differs: llm_agent in before, llm_agent_gt in odd. "
        "The retrieval variant differs: bm25 in before, grep in odd."
    )
    assert (row["verdict"], row["tasks"], row["low"]) == ("too few tasks", 8, None)


def test_a_conversation_counts_once_in_a_side(runs):
    [row] = runs.compare("one", "two", "verdicts").to_pylist()
    # The regraded copy came last, and fails one trial of task 6.
    assert row["success_rate_a"] == pytest.approx(4 / 7)
    assert "one holds 16 conversations more than once" in row["caveats"]


def test_equal_task_ids_of_two_domains_do_not_pair(runs):
    [row] = runs.compare("before", "second", "verdicts").to_pylist()
    assert row["sentence"] == "before and second have no task with a result on both sides."


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["before", "b*"], "The run before is on both sides"),
        (["before", "after", "after"], "named twice"),
        (["before", "aftre"], "Did you mean after"),
        (["before", "after", "--detect", "5"], "0.05 means 5 points"),
        (["before", "after", "--tolerance", "0.1"], "needs --gate"),
        (["before", "after", "--gate", "--tolerance", "5"], "0.05 means 5 points"),
        (["before", "absent.json"], "absent.json"),
    ],
)
def test_a_mistake_is_explained(runs, arguments, message):
    assert message in runs.cli("compare", *arguments, status=1).stderr


def test_the_default_baseline(runs):
    def pairs(baseline=None, **options):
        with runs.session(**options) as session:
            return [(a.name, b.name) for a, b in default_pairs(session, baseline)]

    assert pairs(runs=["after", "before"]) == [("before", "after")]
    assert pairs(runs=["same", "broken", "odd"]) == [("same", "broken"), ("same", "odd")]
    assert pairs("broken", runs=["same", "broken"]) == [("broken", "same")]
    assert pairs(by="model") == [("one", "two"), ("m", "m (shown the gold)")]
    with pytest.raises(QueryError, match="nobody"):
        pairs("nobody")


def test_many_pairs_on_an_open_session(runs):
    with runs.session(runs=["before", "after", "first", "second"]) as session:
        verdicts = compare(session, default_pairs(session)).verdicts
        assert session.rows("select count(*) from runs") == [(4,)]
    assert [(r["run_a"], r["run_b"], r["domain"], r["verdict"]) for r in verdicts.records()] == [
        ("first", "second", "airline", "too few tasks"),
        ("before", "after", "retail", "better"),
    ]
    assert verdicts.answer == "Of 2 comparisons with a baseline, better: 1, too few tasks: 1."
