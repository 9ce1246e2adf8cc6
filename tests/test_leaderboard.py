"""Who is ranked, on which tasks, and what the reader is told."""

import pytest
from builders import save
from conftest import Lab
from lettered import lettered, rounded
from output import fits_a_screen, words

SOLO = {"user": "dummy_user", "agent": "llm_agent_solo"}
RUNS = {
    # Retail: three runs of 20 tasks, and one of each kind that must be set apart.
    "strong": lettered("R" * 16 + "WWNN", model="big"),
    "close": lettered("R" * 14 + "XX" + "WWNN", model="vendor/middle"),
    "weak": lettered("R" * 4 + "W" * 8 + "N" * 8, model="little"),
    "tiny": lettered("RRRRR", model="tiny"),
    "half": lettered("R" * 10, model="half"),
    "regraded": lettered("R" * 20, other_gold=[0, 1], model="regraded"),
    "told": lettered("R" * 20, agent="llm_agent_gt", model="big"),
    "alone": lettered("R" * 20, model="big", **SOLO),
    # Airline: one run lost a task, which costs the other that task and no more.
    "air_big": lettered("R" * 12 + "W", "RRRRRRWWWWWW" + "W", domain="airline", model="big"),
    "air_little": lettered("R" * 9 + "NNN" + "E", domain="airline", model="little"),
}


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("board"))
    lab.ingest([save(document, lab.folder / f"{name}.json") for name, document in RUNS.items()])
    return lab


@pytest.fixture(scope="module")
def rows(board):
    return {row["group_name"]: row for row in board.leaderboard().to_pylist()}


def test_the_standings(board):
    found = board.rows(
        "select * exclude (run_ids) from standings order by domain, rank, group_name"
    )
    # The group, domain, rank, reason for being set apart and mode. Then the tasks, those shared,
    # those with other gold, the simulations, success, drift, GD, omission and coverage.
    assert rounded(found) == rounded([
        ("air_big", "airline", 1, None, "usual", 12, 12, 0, 24, 0.75, 0.25, 0.25, 0.25, 1.0),
        ("air_little", "airline", 1, None, "usual", 12, 12, 0, 12, 0.75, 0.25, 0.0, 0.25, 0.75),
        ("strong", "retail", 1, None, "usual", 20, 20, 0, 20, 0.8, 0.2, 2 / 18, 0.2, 0.9),
        ("close", "retail", 2, None, "usual", 20, 20, 0, 20, 0.7, 0.25, 2.5 / 18, 0.2, 0.9),
        ("weak", "retail", 3, None, "usual", 20, 20, 0, 20, 0.2, 0.8, 8 / 12, 0.8, 0.6),
        ("alone", "retail", None, "other_mode", "solo", 20, 20, 0, 20, 1.0, 0.0, 0.0, 0.0, 1.0),
        ("half", "retail", None, "other_tasks", "usual", 10, 10, 0, 10, 1.0, 0.0, 0.0, 0.0, 1.0),
        ("regraded", "retail", None, "other_gold", "usual", 20, 20, 2, 20, 1.0, 0.1, 0.1, 0.1, 1.0),
        ("tiny", "retail", None, "too_small", "usual", 5, 5, 0, 5, 1.0, 0.0, 0.0, 0.0, 1.0),
        ("told", "retail", None, "shown_gold", "shown the gold", 20, 20, 0, 20, 1, 0, 0, 0, 1),
    ])  # fmt: skip


def test_the_means_of_tasks_and_which_of_them_count(board):
    columns = "group_name, task_id, simulations, with_gd, "
    columns += "success_rate, total_drift, gd_mean, omission_rate"
    means = {
        "air_big": [(2, 2, 1, 0, 0, 0)] * 6 + [(2, 2, *[0.5] * 4)] * 6 + [(2, 2, 0, 1, 1, 1)],
        "air_little": [(1, 1, 1, 0, 0, 0)] * 9
        + [(1, 0, 0, 1, None, 1)] * 3
        + [(1, 0, *[None] * 4)],
    }
    expected = [(name, str(n), *row) for name, own in means.items() for n, row in enumerate(own)]
    for view, wanted in (
        ("task_means", expected),
        ("leaderboard_tasks", [row for row in expected if row[1] != "12"]),
    ):
        sql = f"select {columns} from {view} where domain = 'airline' order by 1, task_id::integer"
        assert board.rows(sql) == wanted


def test_marks_intervals_and_reasons(rows):
    marks = {
        name: tuple(row[f"{measure}_mark"] for measure in ("success_rate", "omission_rate"))
        for name, row in rows.items()
        if row["domain"] == "retail" and (row["rank"] or row["success_rate_mark"])
    }
    assert marks == {"strong": ("best", "best"), "close": ("tied", "best"), "weak": (None, None)}
    # The 2.5% and 97.5% points of Binomial(20, 0.8) are 12 and 19.
    ends = rows["strong"]["success_rate_low"], rows["strong"]["success_rate_high"]
    assert ends == pytest.approx((0.6, 0.95), abs=0.051)
    assert rows["tiny"]["success_rate_low"] is None
    assert {name: row["note"] for name, row in rows.items() if row["note"]} == {
        "alone": "solo mode",
        "half": "has 10 of the 20 shared tasks",
        "regraded": "other gold in 2 tasks",
        "tiny": "only 5 tasks",
        "told": "shown the gold",
    }


def test_the_screen_opens_with_the_answer(board):
    printed = board.said("leaderboard")
    assert printed.startswith(
        "In retail, strong (big) leads with 80% success on 20 tasks, "
        "but close cannot be told from it. "
        "In airline, air_big shares the lead with air_little, at 75% success on 12 tasks. "
    )
    assert "5 groups are set apart and not ranked." in printed
    # One row for each model, with its domains side by side.
    assert "airline retail" in printed and " middle 70 (" in printed
    assert " big 75 (62-88)+ 80 (" in printed and " tiny 100 (unranked)" in printed
    assert "success total drift GD omission coverage" in printed
    assert "retail - tiny 5 100 0 0 0 100" in printed


def test_a_clear_winner_is_called_one(board):
    printed = board.said("leaderboard", "--run", "weak", "--run", "strong")
    assert printed.startswith("In retail, strong is clearly best, with 80% success on 20 tasks.")


def test_a_shared_lead_names_those_that_are_close_too(lab):
    for name, letters in (("a", "RRW"), ("b", "RRN"), ("c", "RNN")):
        lab.load(lettered("R" * 17 + letters, model=name), f"{name}.json")
    assert lab.said("leaderboard").startswith(
        "In retail, a shares the lead with b, at 95% success on 20 tasks, "
        "but c cannot be told from them."
    )


def test_a_models_solo_and_gold_runs_are_not_pooled_with_its_own(board):
    found = board.leaderboard(by="model", domains="retail").to_pylist()
    assert {
        r["group_name"]: (r["rank"], r["success_rate"]) for r in found if "big" in r["row_name"]
    } == {
        "big": (1, 0.8),
        "big (solo)": (None, 1),
        "big (shown the gold)": (None, 1),
    }


def test_which_tasks_are_shared(lab):
    sizes = {
        # The one long run is cut to the split that the rest ran.
        "split": [40, 12, 12, 12],
        # Two short runs do not cut the three long ones.
        "full": [30, 30, 30, 12, 12],
        # A run that lacks a few tasks is let in, at the price of those tasks.
        "nearly": [20] * 7 + [17],
        "small": [9, 4],
    }
    documents = {
        f"{domain}{number}": lettered("R" * size, domain=domain)
        for domain, own in sizes.items()
        for number, size in enumerate(own)
    }
    # The gold of most runs counts, though the odd one out is the largest.
    documents["gold0"] = lettered("R" * 30, other_gold=[3], domain="gold")
    documents |= {f"gold{n}": lettered("R" * 12, domain="gold") for n in (1, 2)}
    # Nearly no writes give a GD of 0, which must not be the best.
    documents["idle"] = lettered("R" + "N" * 11, domain="gd")
    documents["busy"] = lettered("R" * 10 + "WW", domain="gd")
    lab.ingest(
        [save(document, lab.folder / f"{name}.json") for name, document in documents.items()]
    )
    table = lab.leaderboard().to_pylist()
    ranked = {row["domain"]: [] for row in table}
    for row in table:
        ranked[row["domain"]] += [row["tasks"]] if row["rank"] else []
    assert ranked == {
        "split": [12] * 4,
        "full": [30] * 3,
        "nearly": [17] * 8,
        "small": [],
        "gold": [12, 12],
        "gd": [12, 12],
    }
    marks = {row["group_name"]: row["gd_mean_mark"] for row in table if row["domain"] == "gd"}
    assert marks == {"busy": "best", "idle": "tied"}


def test_the_corpus(corpus, lab):
    lab.ingest(corpus / "runs")
    airline = [row for row in lab.leaderboard().to_pylist() if row["domain"] == "airline"]
    assert [(r["group_name"][8:], r["tasks"], r["set_apart"] or r["rank"]) for r in airline] == [
        ("sonnet45", 50, 1),
        ("gpt-5.4", 50, 2),
        ("gpt-4o", 50, 3),
        ("qwen2.5-7b", 50, 4),
        ("gpt-4.1-sft", 20, "other_tasks"),
        ("whissle", 50, "other_gold"),
        ("gpt-4.1", 20, "other_tasks"),
        ("deepseek-v4-flash", 5, "too_small"),
    ]
    tuned = lab.cli("compare", "retail_gpt-4.1", "retail_gpt-4.1-sft").stdout
    assert "in retail depends on the rule: paired by task, GD is 0.220 against 0.126" in words(
        tuned
    )
    assert fits_a_screen(lab.cli("leaderboard").stdout) and fits_a_screen(tuned)


def test_many_runs_with_long_names_show_every_domains_best(lab):
    names = [f"{'long_name_' * 7}{number:02}{'_and_longer' * 7}" for number in range(36)]
    lab.ingest(
        save(
            lettered(("R" * (n // 3)).ljust(12, "W"), domain=f"domain{n % 3}", model=name),
            lab.folder / f"{name}.json",
        )
        for n, name in enumerate(names)
    )
    printed = lab.cli("leaderboard").stdout
    assert fits_a_screen(printed) and fits_a_screen(lab.cli("compare", *names[::3]).stdout)
    assert all(f"domain{number} 1 " in words(printed) for number in range(3))
    assert "These are the first 6 of each domain. `--all` lists all 36." in words(printed)


def test_equal_success_is_ranked_by_the_lower_drift(lab):
    lab.load(lettered("R" * 8 + "NNNN", model="a"), "idle.json")
    lab.load(lettered("R" * 8 + "XXXX", model="b"), "overeager.json")
    assert lab.rows("select group_name, rank from standings order by 1") == [
        ("idle", 2),
        ("overeager", 1),
    ]
