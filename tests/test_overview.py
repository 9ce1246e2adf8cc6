"""The sentences and cells of ingest, summary, audit, runs, tools and the demo."""

import json

import pytest
from builders import READ, call, gold, order, run, save, say, simulation, small_run
from conftest import Lab
from output import lines_of, words

from gd_sql.analysis.words.phrases import listed, percent


def checked(*steps, db, match, **fields):
    made = simulation(*steps, checks=[(gold(), match)], **fields)
    made["reward_info"]["db_check"] = {"db_match": db}
    return made


@pytest.fixture(scope="module")
def two(tmp_path_factory):
    """`mixed` has a success after a rejected write, a wrong write and two hang-ups."""
    lab = Lab(tmp_path_factory.mktemp("two"))
    rejected = call(arguments=order(9), result="Error: no such order")
    hang_up = (say("assistant", "Do you confirm?"), say("user", "Yes. ###STOP###"))
    mixed = [
        checked(rejected, call(), db=True, match=True, reward=1.0),
        checked(call(arguments=order(2)), db=True, match=False, trial=1),
        checked(*hang_up, db=False, match=False, trial=2),
        checked(call(READ), *hang_up, db=False, match=False, trial=3),
    ]
    save(run(mixed, [gold()]), lab.folder / "mixed.json")
    told = run(
        [checked(call(), db=True, match=True, reward=1.0)],
        [gold()],
        model="n",
        agent="llm_agent_gt",
    )
    save(told, lab.folder / "told.json")
    for name in ("notes", "settings"):
        save({name: 1}, lab.folder / f"{name}.json")
    lab.ingested = lab.cli("ingest", ".").stdout
    return lab


def test_ingest(two):
    lines, text = lines_of(two.ingested), words(two.ingested)
    assert lines[0] == "Added 2 runs (5 simulations). Success is 25% to 100% in retail."
    assert "mixed retail 4 4 0.250 0.875 0.750 0.500 4/4" in lines
    assert "Skipped 2 files that hold no results. `--all` names them." in lines
    assert (
        "The leading causes of the 3 failures are user left (67%) and wrong arguments (33%)."
    ) in text
    again = lines_of(two.cli("ingest", ".", "--all").stdout)
    assert again[0].startswith("Left 2 runs unchanged.")
    assert sum(line.startswith("Skipped") for line in again) == 2


def test_summary(two):
    printed = two.cli("summary").stdout
    lines, text = lines_of(printed), words(printed)
    assert text.startswith(
        "Success is 25% to 100% in retail. Total drift, from 0 (just the gold writes) to 1, "
        "is 0.00 to 0.88 in retail, under the exact rule."
    )
    assert text.index("exact rule -") < text.index("effective rule -")
    assert "mixed 4 0.250 0.875 0.750 0.500 0.875 0.500 0.750 0.500 0.750" in lines
    assert (
        "gd-sql reproduces 5 of the benchmark's 5 action checks. The effective rule agrees with "
        "4 of 5 database checks. `gd-sql audit` lists the rest."
    ) in text
    assert "retail 5 5 5 4" in lines
    assert "retail 3 user left (67%) and wrong arguments (33%)" in lines
    assert "The simulated user, by hanging up, is to blame for 2." in text


def test_summary_off_the_screen_has_every_table(two):
    printed = two.cli("summary", "--format", "markdown").stdout
    titles = [line.split()[0].strip("*:") for line in printed.splitlines() if line[:2] == "**"]
    assert titles == [
        "Headline",
        "Reconciliation",
        "Omitted",
        "pass^k",
        "Distribution",
        "Omissions",
    ]
    causes = two.json("summary", "--part", "omissions_by_cause")
    assert [(row["cause"], row["omitted"]) for row in causes] == [
        ("user_left", 2),
        ("wrong_arguments", 1),
    ]


def test_audit(two):
    lines = lines_of(two.cli("audit").stdout)
    assert lines[0] == "The audit found 1 simulation whose drift disagrees with the database check."
    assert sum(line.startswith("database disagreement mixed sim") for line in lines) == 1
    clean = lines_of(two.cli("audit", "--run", "told").stdout)
    assert clean[0] == "The audit found nothing that could make a number wrong."


def test_runs_and_tools(two):
    assert (
        lines_of(two.cli("runs").stdout)[0] == "2 runs with 5 simulations, of 2 models, in retail."
    )
    tools = lines_of(two.cli("tools").stdout)
    assert tools[0].startswith("The runs use 2 tools, with 1 write among them.")
    assert "retail cancel_pending_order write catalogue 4 1 5" in tools


def test_the_users_rejection_prefixes(lab):
    lab.load(run([simulation(call(result="Sorry, no"), call(result="Nope"))], [gold()]))
    added = lab.cli("tools", "--rejection-prefix", "Sorry", "--rejection-prefix", "Nope")
    assert added.stdout == "2 more calls are now rejected.\n"
    assert lab.cli("tools", "--reset-prefix", "Nope").stdout == "1 call is no longer rejected.\n"
    assert 'no prefix "Error"' in lab.cli("tools", "--reset-prefix", "Error", status=1).stderr
    assert '"Error", "Failed to", "Unknown action" or "Sorry".' in lab.said("tools")


def test_ingest_takes_an_encoding_and_a_label(lab):
    text = json.dumps(small_run(model="模型"), ensure_ascii=False)
    (lab.folder / "run.json").write_bytes(text.encode("gbk"))
    done = lab.cli("ingest", "run.json", "--encoding", "gbk", "--experiment", "{model}")
    assert "These runs are now in the experiment 模型." in lines_of(done.stdout)


@pytest.mark.parametrize(
    ("command", "starred"),
    [
        (["runs"], ["told"]),
        (["summary"], ["told"]),
        (["summary", "--by", "model"], ["n (shown the gold)"]),
        (["summary", "--by", "domain"], ["all runs"]),
        (["summary", "--run", "mixed"], []),
    ],
)
def test_runs_that_were_shown_the_gold_are_starred(two, command, starred):
    lines = lines_of(two.cli(*command).stdout)
    assert [line.split(" * ")[0] for line in lines if " * " in line] == starred
    assert any("agent was shown the gold" in line for line in lines) == bool(starred)


def test_many_groups_are_pooled_unless_the_user_says_otherwise(lab):
    for number in range(17):
        save(small_run(model=f"m{number}"), lab.folder / f"{number}.json")
    assert "51 51 0.333 0.500 0.667 0.667 34/34" in lines_of(lab.cli("ingest", ".").stdout)
    pooled = lab.cli("summary").stdout
    assert "The 17 groups are pooled by domain." in words(pooled)
    assert "51 0.333 0.500 0.667 0.667 0.667 0.500 0.667 0.667 0.667" in lines_of(pooled)
    apart = lab.cli("summary", "--by", "run")
    assert "pooled" not in apart.stdout and apart.stdout.count(" 0.333 ") == 17
    assert len(lab.json("summary", "--rule", "exact")) == 17


def test_phrases():
    assert [percent(share) for share in (0, 0.004, 0.5, 0.996, 1)] == [
        "0%",
        "under 1%",
        "50%",
        "over 99%",
        "100%",
    ]
    assert [listed("a"), listed("abc"), listed("abcd", 2)] == ["a", "a, b and c", "a, b and 2 more"]


def test_the_demo_shows_each_thing_that_it_is_there_to_show(demo):
    ranks = demo.table("leaderboard").to_pylist()
    assert [row["group_name"].removeprefix("synthetic-") for row in ranks] == [
        "large",
        "medium",
        "small",
    ] * 2
    assert all(row["success_rate_low"] for row in ranks)
    causes = {cause for (cause,) in demo.rows("select cause from first_signs")}
    assert len(causes) >= 8 and "unexplained" not in causes
    assert demo.one("select count(distinct origin) from value_origins") == 4
    assert demo.one("select count(distinct mistake) from write_verdicts") == 3
    assert demo.one("select count(*) from audit_findings") == 0
    series = demo.show("0:0", runs="synthetic-small_retail").record["gd_series"]
    assert (series[0], series[4], series[-1]) == (0, 0.8, 1)
