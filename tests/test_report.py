"""What the report says, and what the page holds. test_report_browser.py tests it in use."""

import base64
import json
import os
import re
import zlib
from collections import Counter
from pathlib import Path

import pytest
import xxhash
from builders import WRITE, call, cancel, gold, order, run, say, simulation, small_run
from conftest import Lab
from report_studies import HAND_OFF, load_small
from scipy import stats

from gd_sql import __version__
from gd_sql.errors import QueryError
from gd_sql.present.report import listing, transcripts

PINNED = Path(__file__).parent / "data" / "report.md"
SCORES = ("mean GD", "final GD", "highest GD", "write error rate", "omission rate", "total drift")
# The small study by hand, under the exact rule: success, and then each of SCORES.
RIGHT, WRONG = (1, 0, 0, 0, 0, 0, 0), (0, 1, 1, 1, 1, 1, 1)
BY_HAND = {
    "before": [
        RIGHT,
        (1, 0.75, 0.5, 1, 0.5, 0, 0.5),
        WRONG,
        (0, 0, 0, 0, 0, 0.5, 0.5),
        (0, 1, 1, 1, 1, None, 1),
        (0, None, None, None, None, 1, 1),
    ],
    "after": [WRONG, RIGHT, RIGHT, RIGHT, (1, None, None, None, None, None, 0), RIGHT],
}


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("small"))
    load_small(lab)
    return lab


@pytest.fixture(scope="module")
def markdown(small):
    small.cli("report", "--out", "my report.md")
    return (small.folder / "my report.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def page(small):
    return page_of(small)


def page_of(lab, **options):
    lab.report(lab.folder / "report.html", **options)
    return (lab.folder / "report.html").read_text(encoding="utf-8")


def unpacked(packed):
    return json.loads(zlib.decompress(base64.b64decode(packed)))


def data_of(page):
    return json.loads(re.search('type="application/json">(.*?)</script>', page)[1])


def test_the_whole_markdown(small, markdown):
    """After a change of wording, GD_SQL_REPIN=1 rewrites the file. Its numbers must not change."""
    text = markdown.replace(f"gd-sql {__version__}", "gd-sql VERSION")
    for run_id, name in small.rows("select run_id, run_name from runs"):
        digest = xxhash.xxh3_128_hexdigest((small.folder / f"{name}.json").read_bytes())
        text = text.replace(digest, f"DIGEST({name})").replace(run_id, f"ID({name})")
    if os.environ.get("GD_SQL_REPIN"):
        PINNED.write_text(text, encoding="utf-8", newline="\n")
    assert text == PINNED.read_text(encoding="utf-8")
    images = re.findall(r"\]\((my%20report_figures/.*?)\)", markdown)
    assert images
    for image in images:
        assert (small.folder / image.replace("%20", " ")).exists()


def test_the_markdown_has_the_numbers_worked_out_by_hand(markdown):
    for expected in [
        "| after | exact | 6 | 6 | 0.833 | 0.200 | 0.167 | 0.833 | 0.167 |",
        "| before | exact | 6 | 6 | 0.333 | 0.550 | 0.500 | 0.833 | 0.667 |",
        "| before | effective | 6 | 6 | 0.333 | 0.400 | 0.500 | 0.833 | 0.583 |",
        "### after against before in retail",
        "Success goes from 33% to 83% on 6 tasks (+50 points), with 4 fixed and 1 broken.",
        # Of the 64 ways to swap the six tasks' sides, 16 differ as much.
        "| total drift | 6 | 1.000 | 0.667 | 0.167 | -0.500 | - | - | 0.250 |",
        "handed off shrank (-17 points)",
        '"wrong arguments", with 2 of 5 failures (40%)',
        "3 misaligned writes and total drift 0.67 under exact, but 2 and 0.58 under effective",
        "| cancel_pending_order | 5 | 4 | 3 | 4 | 1 | 8 | 1 | 0 | 1 | 0 | 3 |",
    ]:
        assert expected in markdown
    for group, rows in (BY_HAND | {"all runs": BY_HAND["before"] + BY_HAND["after"]}).items():
        for place, score in enumerate(SCORES, 1):
            failures, successes = (
                [row[place] for row in rows if row[0] == outcome and row[place] is not None]
                for outcome in (0, 1)
            )
            u, p = stats.mannwhitneyu(failures, successes, method="asymptotic")
            coverage = (len(failures) + len(successes)) / len(rows)
            auc = u / len(failures) / len(successes)
            row = f"| {group} | exact | {score} | {coverage:.3f} | {auc:.3f} | - | - | {p:.3f} |"
            assert row in markdown


def test_the_charts_draw_the_numbers(page):
    def places(section, kind):
        drawn = page.split(f'id="{section}"')[1].split("<details")[0]
        return [float(left) for left in re.findall(rf'{kind}" style="\w+:([\d.]+)%', drawn)]

    # Success, total drift, GD and omission: of after, and then of before.
    assert places("best", "point") == [83.3, 16.7, 20, 20, 33.3, 66.7, 55, 50]
    # +0.5, -0.5, -0.1875 and -0.3, on an axis from -0.5 to 0.5.
    assert places("compare", "point") == [100, 0, 31.2, 20]
    assert places("causes", "wrong_arguments") == [40, 16.7, 16.7]
    # At GD 1, 3 of 4 failures are flagged and none of 6 successes. One success has GD 0.75.
    roc = re.search('class="first" points="(.*?)"', page.split('id="validity"')[1])[1]
    assert roc == "0,1000 0,250 167,250 1000,0"


def test_the_page_says_all_that_the_markdown_says(page, markdown):
    def words(text):
        return re.findall(r"\d+\.\d+|[a-z]+", text.lower())

    shown = Counter(words(page.split("<body>")[1].split("<dialog")[0]))
    said = Counter(words(re.sub(r"!\[.*|## Findings", "", markdown)))
    assert said - shown == Counter()


def test_the_baseline_can_be_chosen(small):
    small.cli("report", "--out", "turned.html", "--baseline", "after")
    page = (small.folder / "turned.html").read_text(encoding="utf-8")
    assert "Success goes from 83% to 33% on 6 tasks (-50 points), with 1 fixed and 4" in page
    with pytest.raises(QueryError, match="Did you mean after"):
        small.report(small.folder / "none.html", baseline="aftr")
    assert not (small.folder / "none.html").exists()


def test_a_conclusion_that_depends_on_the_rule_says_so(lab):
    """One run slips first in every task, to no effect. The other cancels one wrong order."""
    slip = cancel(9, result="Error")
    plans = {"slips": [[slip, cancel(1)]] * 12, "errs": [[cancel(1)]] * 11 + [[cancel(2)]]}
    for name, plan in plans.items():
        made = [
            simulation(say("user", f"{name} {task}"), *steps, task=str(task), reward=1)
            for task, steps in enumerate(plan)
        ]
        lab.load(run(made, {str(task): [gold()] for task in range(12)}), f"{name}.json")
    page = page_of(lab)
    assert "GD depends on the rule. It is lowest in errs here, but in slips under the eff" in page
    assert "It matters most in slips (retail): 12 misaligned writes and total drift 0.50" in page
    assert "depends on the rule: paired by task" in page


def test_a_run_that_was_shown_the_gold_is_marked(lab):
    helped = small_run(model="x", agent="llm_agent_gt")
    lab.load(helped, "helped.json")
    lab.load(small_run(), "plain.json")
    page = page_of(lab)
    assert 'class="banner">helped: The agent was shown the gold' in page
    assert "<span>helped (shown the gold)</span>" in page
    assert data_of(page)["filters"]["run"]["words"] == {"helped": "helped (shown the gold)"}


@pytest.mark.parametrize(
    ("simulations", "sentence"),
    [
        ([], "There is no simulation"),
        ([simulation(call(), reward=1)], "No simulation failed"),
        ([simulation(reward=None, task=None)], "nothing can be ranked"),
        ([simulation(call("mystery"))], "Scored 0 of 1 simulation"),
    ],
)
def test_thin_data(lab, simulations, sentence):
    lab.load(run(simulations, [gold()], domain=None))
    assert sentence in page_of(lab)


def test_every_run_and_cause_keeps_a_share_of_a_cut(lab, monkeypatch):
    """One large run whose conversations drift most must not crowd out the others."""
    loop = [call(WRITE, order(2))] * 3
    plans = {"large": [loop] * 200 + [[call(HAND_OFF, {})]] * 10, "a": [[]] * 30, "b": [[]] * 30}
    for name, plan in plans.items():
        made = [
            simulation(say("user", f"{name} {trial}"), *steps, trial=trial)
            for trial, steps in enumerate(plan)
        ]
        lab.load(run(made, [gold()]), f"{name}.json")
    monkeypatch.setattr(listing, "MAX_LISTED", 150)
    monkeypatch.setattr(transcripts, "MAX_CONVERSATIONS", 60)
    page = page_of(lab)
    data = data_of(page)
    rows = {row["id"]: row for row in unpacked(data["listing"])}
    held = [rows[id_] for chunk in data["chunks"] for id_ in chunk["ids"]]
    for column in ("run", "cause"):
        shares = Counter(row[column] for row in held)
        assert len(shares) == 3 and min(shares.values()) >= 10, shares
    assert "lists 150 of the 270 conversations" in page
    assert "transcripts of 60 of the conversations that it lists and leaves out 90" in page

    room = len(data["listing"]) + len(data["chunks"][0]["packed"])
    monkeypatch.setattr(transcripts, "MAX_EMBEDDED_BYTES", room)
    assert data_of(page_of(lab))["chunks"] == data["chunks"][:1]
