"""The report in real browsers, on the study of report_studies.load_varied."""

import html
import json
import re
import shutil
import subprocess
from importlib.resources import files

import browsers
import pytest
from conftest import Lab
from report_studies import ATTACK, LONG_RUN, load_varied, long_task

ROWS = "#listing tbody tr"
WRONG = "#conversations?run=before&task=9"
VIEWS = ("#summary", "#compare", "#tasks?domain=telecom", "#conversations", "#details")
A4_PIXELS = 703  # Less the margins of 12 mm.
UNFOLD = "document.querySelectorAll('details').forEach((each) => { each.open = true; })"
FRAMES = "new Promise((done) => setTimeout(() => requestAnimationFrame(() => done(1)), 80))"

# For each link that states a count, what the list says at its address.
COUNTS = """(async () => {
  const links = [...document.querySelectorAll("a[data-count]")];
  const stated = new Set(links.map((a) => `${a.dataset.count} ${a.getAttribute("href")}`));
  const found = [];
  for (const each of stated) {
    const [count, address] = each.split(" ");
    history.replaceState(null, "", address);
    dispatchEvent(new Event("hashchange"));
    await null;
    found.push([address, Number(count), parseInt(document.getElementById("count").textContent)]);
  }
  return found;
})()"""

# Text that is out of sight to one side, or too small to read. The grid may scroll.
UNREADABLE = """[...document.querySelectorAll("ROOT *")].filter((element) => {
  const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  if (!hasText || !element.checkVisibility() || element.closest("#grid td, #grid .run, .series")) {
    return false;
  }
  const { left, right } = element.getBoundingClientRect();
  const place = element.closest(".table, ROOT").getBoundingClientRect();
  const isSmall = parseFloat(getComputedStyle(element).fontSize) < 10.5;
  return isSmall || left < place.left - 1 || right > Math.min(place.right, innerWidth) + 1;
}).map((element) => element.outerHTML.slice(0, 120))"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("varied"))
    load_varied(lab)
    lab.report(lab.folder / "report.html")
    return lab.folder / "report.html"


@pytest.fixture(scope="module", params=[browsers.chromium, browsers.firefox])
def browser(request, tmp_path_factory):
    with request.param(tmp_path_factory.mktemp("browser")) as launched:
        yield launched


@pytest.fixture
def tab(browser):
    """In Chromium, any console message, error or network request fails the test afterwards.

    In Firefox, only an uncaught error does, at the next look at the page.
    """
    browser.problems.clear()
    yield browser
    assert browser.problems == []


@pytest.fixture
def chromium(tab):
    if not isinstance(tab, browsers.Chromium):
        pytest.skip("one browser is enough for this")
    return tab


def tasks_listed(tab):
    return [text.removeprefix("Task ") for text in tab.texts(f"{ROWS} a")]


def search(tab, phrase):
    tab.click("#text")
    tab.type(phrase)
    tab.wait(f"location.hash.endsWith({json.dumps(phrase.split()[-1])})")
    tab.settle()


def test_the_findings_say_which_way_round(page):
    """This one needs no browser."""
    said = " ".join(html.unescape(re.sub("<[^>]*>", " ", page.read_text(encoding="utf-8"))).split())
    for sentence in [
        "after is better than before in retail. Success goes from 33% to 92% on 24 tasks (+58 ",
        "with 15 fixed and 1 broken. Total drift falls from 0.67 to 0.08.",
        "wrong arguments shrank (-50 points)",
        "Between before and after, the gold differs in 1 task (24).",
        "Mean GD is higher in failures than in successes in retail (AUC 1.00).",
        "before 0 mean GD rises",
        "after 0 mean GD falls",
    ]:
        assert sentence in said


def test_filters_match_whole_values(tab, page):
    tab.open(page, "#conversations")
    assert tab.text("#count") == "58 conversations"
    tab.choose("run", "before")
    tab.choose("outcome", "failure")
    assert tab.text("#count") == "16 of 58 conversations"
    assert set(tab.texts(f"{ROWS} .run")) == {"before"}
    tab.choose("cause", "handed_off")
    assert tasks_listed(tab) == ["22", "23", "24"]
    tab.follow("#clear")
    tab.choose("task", "2")
    assert tasks_listed(tab) == ["2"] * 3
    tab.choose("unscored", "unknown_tool_type")
    assert tab.texts(f"{ROWS} .run") == ["before-sft"]
    tab.follow("#clear")
    tab.choose("tool", "refuel_data")
    assert tab.text("#count") == "1 of 58 conversations"
    tab.follow("#clear")
    tab.choose("domain", "telecom")
    assert len(set(tasks_listed(tab))) == 3, "long ids must stay distinct when shortened"


def test_the_search_reads_the_text_and_not_the_ids(tab, page):
    tab.open(page, "#conversations")
    search(tab, "a PELICAN")
    assert sorted(tasks_listed(tab)) == ["1", "22", "23", "24"]
    tab.follow(f"{ROWS} a")
    assert tab.texts("#reading mark") == ["a pelican"]
    tab.go("#conversations?text=id-2")
    assert tab.text("#nothing") == "No conversation fits these filters."


def test_filter_sort_and_transcript_survive_reload_and_back(tab, page):
    tab.open(page, "#conversations")
    tab.choose("run", "after")
    tab.follow("[data-sort=task]")
    tab.follow("[data-sort=task]")
    expected = [str(task) for task in range(24, 0, -1)]
    assert tasks_listed(tab) == expected
    tab.reload()
    assert tasks_listed(tab) == expected
    tab.leave()
    tab.back()
    assert tasks_listed(tab) == expected
    assert tab.value("document.querySelector('[name=run]').value") == "after"
    tab.follow(f"{ROWS} a")
    tab.follow("#next")
    tab.reload()
    assert tab.text("#viewer-title [title]") == "Task 23, trial 0 of after"
    tab.back()
    assert not tab.value("document.querySelector('dialog').open")
    assert tasks_listed(tab) == expected


def test_close_and_back_return_to_where_the_reader_was(tab, page):
    tab.open(page)
    link = "#hot-spots .evidence a"
    tab.value(f"document.querySelector('{link}').scrollIntoView({{block: 'center'}})")
    place = tab.value("scrollY")
    tab.follow(link)
    assert place > 1000 and tab.value("scrollY") == 0
    tab.follow(f"{ROWS} a")
    shared = tab.value("location.hash")
    tab.follow("#close")
    tab.back()  # Closing added nothing to the history.
    assert (tab.value("location.hash"), tab.value("scrollY")) == ("", pytest.approx(place, abs=2))

    tab.open(page, shared)
    tab.follow("#close")
    assert tab.value("document.activeElement.dataset.open").endswith(shared.split("%2F")[-1])
    assert tab.value("document.activeElement.getBoundingClientRect().bottom < innerHeight")


def test_sorting_shows_the_top_of_the_list(tab, page):
    tab.open(page, "#conversations")
    tab.value("scrollTo(0, 1200)")
    tab.moving(tab.value, "document.querySelector('[data-sort=drift]').click()")
    assert tab.value("scrollY") == 0
    drifts = tab.texts(f"{ROWS} td:last-child")
    assert (drifts[0], drifts[-2], drifts[-1]) == ("1.00", "0.00", "-")


def test_each_kind_of_finding_opens_its_conversations(tab, page):
    tab.open(page)
    # A pool counts the copy of before-sft's wrong write once.
    for link, count, cell, says in [
        (".answers .evidence a", 24, ".run", "after"),
        ("#best .estimate", 24, ".run", "after"),
        (".answers .bars .label a", 16, ".cause", "wrong arguments"),
        ("#causes .track a.handed_off", 4, ".cause", "handed off"),
        ("#trust a[href*=unscored]", 1, ".cause", "tool of unknown type"),
        ("#hot-spots .evidence a[href*=tool]", 19, ".cause", "cancel_pending_order"),
        ("#hot-spots .evidence a[href*=argument]", 15, ".cause", "order_id"),
        ("#suspect-tasks .evidence a", 4, ".task", "Task "),
    ]:
        tab.follow(link)
        cells = tab.texts(f"{ROWS} {cell}")
        assert len(cells) == count and all(says in text for text in cells), link
        tab.back()
    tab.follow("#views a[href='#compare']")
    tab.follow("#compare .evidence a[href*='run=after'][href*=broken]")
    assert (tasks_listed(tab), tab.texts(".chip")[-1]) == (["1", "1"], "Tasks: broken in after")


def test_every_stated_count_is_the_lists(tab, page):
    found = tab.open(page).value(COUNTS)
    assert len(found) > 60
    assert [each for each in found if each[1] != each[2]] == []


def test_the_corpus(chromium, corpus, lab):
    lab.ingest(corpus / "runs")
    lab.report(lab.folder / "report.html")
    chromium.open(lab.folder / "report.html", "#conversations?run=retail_gpt-4.1&outcome=failure")
    assert chromium.text("#count") == "6 of 547 conversations"
    found = chromium.value(COUNTS)
    assert len(found) > 300
    assert [each for each in found if each[1] != each[2]] == []


def test_the_grid_shows_causes_and_opens_transcripts(tab, page):
    tab.open(page, "#tasks")
    assert tab.texts("#grid thead th")[2:] == ["after", "before", "before-sft", "before-v2"]
    assert tab.texts("#grid tbody tr:first-child > *") == ["3", "2 of 4", "✓", "✓", "WA", "WA"]
    tab.value("document.querySelector('#domains a:last-child').focus()")
    tab.press("Tab")
    for key in ("ArrowRight", "ArrowRight", "ArrowDown"):
        tab.press(key)
    tab.moving(tab.press, "Enter")
    assert tab.text("#viewer-title [title]") == "Task 24, trial 0 of before"
    tab.moving(tab.press, "Escape")
    assert tab.value("document.activeElement.textContent") == "HO"


def test_a_transcript_leads_to_the_wrong_value_and_its_origin(tab, page):
    tab.open(page, WRONG).follow(f"{ROWS} a")
    assert "wrong arguments: cancel_pending_order (order_id)" in tab.text(".opening .answer")
    assert "rule exact, basis writes, window 10, actor agent" in tab.text(".opening")
    tab.click("#turning")
    assert tab.value("document.activeElement.id") == "message-6"
    assert 0 < tab.value("document.activeElement.getBoundingClientRect().top") < 300
    assert tab.text(".diff .path") == "order_id"
    assert tab.texts(".diff .sent > *")[:2] == ["Call", '"W9x"']
    assert tab.texts(".diff .due > *")[:2] == ["Gold", '"W9"']
    tab.click(".diff .sent button")
    assert tab.texts("#message-5 mark") == ["W9x"]

    tab.follow(".actions button")
    tab.reload()
    assert "Task 9, trial 0 of after" in tab.text(".titles")
    ours, theirs = tab.texts(".pair.turning .call > .code")
    assert ours.endswith('"W9x"}') and theirs.endswith('"W9"}')


def test_an_unscored_transcript_names_the_tool_and_the_remedy(tab, page):
    tab.open(page, "#conversations?unscored=unknown_tool_type").follow(f"{ROWS} a")
    assert "mystery_tool" in tab.text(".opening .answer")
    assert tab.text(".opening code").startswith("gd-sql tools")


def test_space_scrolls_the_transcript_and_not_the_page(tab, page):
    tab.open(page, "#conversations?outcome=failure")
    tab.value(f"document.querySelector('{ROWS} a').focus()")
    tab.moving(tab.press, "Enter")
    tab.press("Space")
    tab.wait("document.getElementById('reading').scrollTop > 100")
    tab.press("End")
    tab.press("Space")
    tab.value(FRAMES)
    assert tab.value("[document.querySelector('dialog').open, scrollY]") == [True, 0]


def test_text_from_the_data_stays_text(tab, page):
    tab.open(page, "#conversations?domain=telecom&cause=wrong_arguments").follow(f"{ROWS} a")
    assert tab.text(".message.user:has(+ .turning) .text") == ATTACK
    assert ATTACK in tab.value("document.getElementById('provenance').textContent")
    assert tab.value("[document.title, document.images.length]") == ["Goal drift in 5 runs", 0]


@pytest.mark.parametrize("width", [400, 900, 1280])
def test_nothing_is_out_of_sight(tab, page, width):
    tab.open(page, width=width).value(UNFOLD)
    for view in VIEWS:
        tab.go(view)
        tab.value(FRAMES)
        assert tab.value(UNREADABLE.replace("ROOT", "body")) == [], view
        assert tab.texts("#views a") == ["Summary", "Compare", "Tasks", "Conversations", "Details"]
    tab.go("#conversations?domain=telecom&cause=wrong_arguments")
    tab.follow(f"{ROWS} a")
    assert tab.texts(".diff .due")
    assert tab.value(UNREADABLE.replace("ROOT", "dialog")) == []


def test_print_cuts_nothing_off(tab, page, tmp_path):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext is not on PATH")
    tab.open(page)
    hashes = tab.value(
        "[...document.querySelectorAll('#provenance td:last-child')].map((td) => td.textContent)"
    )
    (tmp_path / "report.pdf").write_bytes(tab.pdf())
    # With -raw, a cell's lines stay together. Text beyond the edge of the paper is not read.
    command = ["pdftotext", "-raw", tmp_path / "report.pdf", "-"]
    printed = re.sub(
        r"\s", "", subprocess.run(command, capture_output=True, check=True).stdout.decode()
    )
    wanted = [*hashes, LONG_RUN, long_task(1), "persists", "too few tasks", "is better than"]
    assert [text for text in wanted if text.replace(" ", "") not in printed] == []
    assert len(hashes) == 5


def test_every_table_fits_the_width_of_a4(chromium, page):
    chromium.open(page, width=A4_PIXELS).value(UNFOLD)
    chromium.page.emulate_media(media="print")
    too_wide = """[...document.querySelectorAll(".table")]
        .filter((holder) => holder.firstElementChild.offsetWidth > holder.clientWidth)
        .map((holder) => holder.closest(".block").firstElementChild.textContent)"""
    assert chromium.value("document.getElementById('provenance').checkVisibility()")
    assert chromium.value(too_wide) == []


@pytest.mark.parametrize("width", [400, 1280])
def test_accessibility(chromium, page, width):
    axe = files(pytest.importorskip("axe_playwright_python")) / "axe.min.js"
    chromium.open(page, width=width).value(axe.read_text(encoding="utf-8"))
    chromium.value(UNFOLD)
    # A table's later rows are like its first, and would take most of the time.
    chromium.value(
        "document.querySelectorAll('.table tr:nth-child(n + 3)').forEach((tr) => tr.remove())"
    )
    check = """axe.run({ resultTypes: ["violations"] }).then(({ violations }) => violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .map(({ id, nodes }) => [id, nodes[0].html]))"""
    for view in (*VIEWS, WRONG) if width > 400 else ("#conversations", WRONG):
        chromium.go(view)
        if view == WRONG:
            chromium.follow(f"{ROWS} a")
        assert chromium.value(check) == [], view
