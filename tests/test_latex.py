"""The tables for a paper compile with booktabs alone, and fit a 5.5-inch page."""

import re
import shutil
import subprocess

import pytest
from builders import save
from conftest import Lab
from lettered import lettered

from gd_sql.present.latex.tables import latex
from gd_sql.store.table import Table

LONG = "WWMM_100%_&_" * 12
MODELS = {
    "claude-sonnet-4-5": "R" * 16 + "WWXN",
    "openrouter/ft:gpt-4.1-2025-04-14:acme:tau2-full-sft:BzrYdMNm": "R" * 14 + "JWWWNN",
    LONG: "R" * 4 + "W" * 8 + "N" * 8,
    "tiny": "RRRRR",
}
DOMAINS = ("airline", "retail", "telecom", LONG.lower())
THREE = [option for domain in DOMAINS[:3] for option in ("--domain", domain)]


@pytest.fixture(scope="module")
def tables(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("paper"))
    lab.ingest(
        save(lettered(letters, model=model, domain=domain), lab.folder / f"run{row}{column}.json")
        for row, (model, letters) in enumerate(MODELS.items())
        for column, domain in enumerate(DOMAINS)
    )
    commands = {
        "three domains": ["leaderboard", *THREE],
        "four domains": ["leaderboard"],
        "one domain": ["leaderboard", "--domain", "retail", "--by", "model"],
        "validity": ["stats", "--part", "validity", "--by", "model", *THREE],
        "hot spots": ["hotspots", "--part", "hotspots", "--by", "model", *THREE],
        "compare": ["compare", "run00", "run10", "run20", "--part", "verdicts"],
    }
    made = {name: lab.cli(*words, "--format", "latex").stdout for name, words in commands.items()}
    columns = ("name", *(f"c{number}" for number in range(30)))
    wide = Table(columns, ("VARCHAR", *["DOUBLE"] * 30), [(LONG, *[-0.5] * 30)], "Wide")
    return made | {"wide": latex(wide)}


def test_the_best_is_bold_and_a_tie_underlined(tables):
    rows = [line for line in tables["three domains"].splitlines() if " & " in line]
    assert re.findall(r"\\multicolumn\{3\}\{c\}\{(\w+)\}", rows[0]) == list(DOMAINS[:3])
    best, close, worst, tiny = rows[2:6]
    assert best.startswith("claude-sonnet-4-5 &") and best.count(r"\textbf{80}") == 3
    assert close.count(r"\underline{75}") == 3 and "openrouter" not in close
    assert "textbf" not in worst + tiny and "underline" not in worst + tiny
    assert tiny.count(r"\textit{100}") == 3 and r"$^{a}$\,only 5 tasks" in tables["three domains"]
    assert re.search(r"GD.* & Omit.* & Cov", rows[6])


@pytest.mark.parametrize("name", ["validity", "hot spots"])
def test_successes_and_failures_stand_side_by_side(tables, name):
    [spans] = [line for line in tables[name].splitlines() if "{Successes}" in line]
    assert "{Failures}" in spans and tables[name].count(r"\toprule") == 1


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed")
def test_every_table_fits(tables, tmp_path):
    body = "".join(
        rf"\sbox0{{{table}}}\typeout{{width of {name}: \the\wd0}}" for name, table in tables.items()
    )
    page = (
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    (tmp_path / "page.tex").write_text(page, encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "page.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    widths = {name: float(w) for name, w in re.findall(r"width of (.*): ([\d.]+)pt", log)}
    assert widths.keys() == tables.keys(), log
    assert {name: width for name, width in widths.items() if width > 5.5 * 72.27} == {}
    assert "Overfull" not in log
