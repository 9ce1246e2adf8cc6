"""The report in a real browser, and the figures."""

import hashlib
import os
import shutil

import pytest
from builders import WRITE, call, gold, run, say, simulation, small_run

from gd_sql.cli.synthetic import write_run
from gd_sql.present.report import drilldown

ATTACK = "</script><img src=x onerror=\"document.title='hit'\"><!-- $\\frac$ {{ 1 }} 你好"
ROWS = "#listing tbody tr"


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("GD_SQL_BROWSER", ""), "chromium", "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if not program:
        pytest.skip("Chromium is not on PATH; install it or set GD_SQL_BROWSER")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def visit(browser):
    """Opens a page, and afterwards fails on any console message, error or request."""
    problems = []

    def open_page(address):
        page = browser.new_page()
        page.on("console", lambda message: problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(error))
        allowed = (address.split("#")[0], "data:")
        page.on("request", lambda r: r.url.startswith(allowed) or problems.append(r.url))
        page.goto(address)
        return page

    yield open_page
    assert problems == []


def report_of(lab):
    lab.report(lab.folder / "report.html")
    return (lab.folder / "report.html").as_uri()


def test_filter_sort_and_follow_a_link(demo, visit):
    page = visit((demo.folder / "warehouse/demo/report.html").as_uri())
    assert "Synthetic data" in page.inner_text("#findings")
    assert "76 of 120 simulations succeeded (63%)" in page.inner_text("#findings")
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 5
    assert page.locator(ROWS).count() == 120
    page.select_option("#outcome", "failure")
    assert page.locator(ROWS).count() == 44
    page.fill("#filter", "modify_pending_order_address")
    assert 0 < page.locator(ROWS).count() < 44
    for order in (False, True):
        page.click("#listing th:has-text('misaligned')")
        column = [int(text) for text in page.locator(f"{ROWS} td:nth-child(7)").all_inner_texts()]
        assert column == sorted(column, reverse=not order) and len(set(column)) > 1
    page.locator(ROWS).last.click()
    page.wait_for_selector("dialog[open]")

    shared = visit(page.url)
    shared.wait_for_selector("dialog[open]")
    assert shared.locator("dialog .call.misaligned").count() == 11
    assert '"00000"' in shared.locator("dialog .diffs").first.inner_text()
    assert len(shared.get_attribute("dialog polyline", "points").split()) == 12
    shared.click("dialog button")
    shared.wait_for_function("!location.hash")
    shared.locator("#specimens a").first.click()
    shared.wait_for_selector("dialog[open]")


def test_text_from_the_data_stays_text(lab, visit):
    made = simulation(say("user", ATTACK), call(ATTACK, {ATTACK: ATTACK}), task=ATTACK, id=ATTACK)
    lab.load(run([made], {ATTACK: [gold(ATTACK)]}, domain=ATTACK, model=ATTACK), experiment=ATTACK)
    lab.set_tool_types({ATTACK: "write"})
    page = visit(report_of(lab))
    page.locator("#specimens a").click()
    page.wait_for_selector("dialog[open]")
    assert page.inner_text("dialog").count(ATTACK) >= 4
    assert page.title() == f"Goal drift in {ATTACK}"
    assert page.locator("img[src=x]").count() == 0


@pytest.mark.parametrize(
    ("simulations", "sentence"),
    [
        ([], "There is no simulation"),
        ([simulation(call(), reward=1)], "GD has no AUC: no failure has this score"),
        ([simulation(reward=None)], "no simulation has a reward. No simulation has a GD"),
        ([simulation(call("mystery"))], "None could be scored"),
        (
            [simulation(call(), reward=0), simulation(call(WRITE, {"a": 1}), reward=1)],
            "worse than chance",
        ),
    ],
)
def test_thin_data(lab, visit, simulations, sentence):
    lab.load(run(simulations, [gold()]))
    assert sentence in visit(report_of(lab)).inner_text("#findings")
    assert len(lab.figures(lab.folder, ["svg"])) == 5


def test_a_study_fits_and_a_larger_one_says_what_it_left_out(lab, monkeypatch):
    write_run(lab.folder / "run.json", tasks=200, trials=4)
    lab.ingest(lab.folder / "run.json")
    with lab.session() as session:
        assert drilldown.embed_conversations(session).left_out == 0
        monkeypatch.setattr(drilldown, "MAX_EMBEDDED_BYTES", 40_000)
        some = drilldown.embed_conversations(session)
    assert len(some.listing) + some.left_out == 800
    assert 0 < sum(map(len, some.chunks)) <= 40_000
    assert some.listing[0]["misaligned"] == 11
    report_of(lab)
    assert f"leaves out {some.left_out}" in (lab.folder / "report.html").read_text(encoding="utf-8")


def test_markdown_has_every_section_and_the_provenance(lab):
    path = lab.load(small_run()).path
    lab.load(small_run(model="x"))
    lab.cli("report", "--out", "my report.md", "--window", "4")
    text = (lab.folder / "my report.md").read_text(encoding="utf-8")
    assert [line[3:] for line in text.splitlines() if line.startswith("## ")] == [
        *("Findings", "Headline", "Reconciliation", "Validity", "Distribution", "Omissions"),
        *("Hot spots", "Specimens", "Across tasks", "Sensitivity", "Suspect tasks", "Comparison"),
        "Provenance",
    ]
    assert hashlib.sha256(path.read_bytes()).hexdigest() in text
    assert "window 4" in text and str(lab.folder) not in text
    assert "(my%20report_figures/roc.svg)" in text
    assert (lab.folder / "my report_figures/roc.svg").exists()


def test_figures_in_each_format(demo, tmp_path):
    formats = {"pdf": b"%PDF", "svg": b"<?xml", "png": b"\x89PNG"}
    demo.cli("figures", "--out", tmp_path, "--simulation", "2", *(f"--format={f}" for f in formats))
    for name in ("gd_by_outcome", "roc", "specimen", "sequence", "hotspots"):
        for suffix, start in formats.items():
            assert (tmp_path / f"{name}.{suffix}").read_bytes().startswith(start)
    assert "task 1, trial 0" in (tmp_path / "specimen.svg").read_text(encoding="utf-8")
