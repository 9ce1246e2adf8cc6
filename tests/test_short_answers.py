"""Every command's default output opens with a sentence and fits a screen, whatever is loaded."""

import re

import pytest
from conftest import Lab
from output import fits_a_screen, opening, words

from gd_sql import Warehouse
from gd_sql.cli.app import COMMANDS
from gd_sql.cli.synthetic import MODELS, write_run
from gd_sql.cli.synthetic.tasks import DOMAINS

# These print the user's own rows or a transcript, write files, or change the warehouse.
NOT_TABLES = {"query", "shell", "show", "report", "figures", "export", "rename", "remove"}
NAMES = [c.__name__ for group in COMMANDS.values() for c in group if c.__name__ not in NOT_TABLES]


def loaded(folder, source):
    lab = Lab(folder)
    lab.ingested = lab.cli("ingest", source).stdout
    return lab


@pytest.fixture(scope="module")
def real(corpus, tmp_path_factory):
    lab = loaded(tmp_path_factory.mktemp("real"), corpus / "runs")
    lab.compared = ["airline_gpt-4o", "airline_sonnet45", "airline_qwen2.5-7b", "airline_whissle"]
    return lab


@pytest.fixture(scope="module")
def many(tmp_path_factory):
    """400 runs whose names of 150 characters differ only in the middle."""
    folder = tmp_path_factory.mktemp("many")
    names = [f"{'sweep_' * 12}{number:03}{'_long' * 15}" for number in range(400)]
    for number, name in enumerate(names):
        model = MODELS[number % 3]._replace(name=name)
        domain = list(DOMAINS)[number % 2]
        write_run(folder / f"{name}.json", 4, 1, number, model=model, domain=domain)
    lab = loaded(folder, ".")
    assert lab.rows("select distinct length(run_name) from runs") == [(150,)]
    lab.compared = names[:20:2]
    return lab


def check(printed):
    assert fits_a_screen(printed), printed
    assert re.match(r"(\S+ ){2,}\S+\.( |$)", opening(printed)), printed


@pytest.mark.parametrize("warehouse", ["real", "many"])
def test_every_default_is_short(request, warehouse):
    lab = request.getfixturevalue(warehouse)
    check(lab.ingested)
    for name in NAMES:
        if name not in ("ingest", "demo"):
            check(lab.cli(name, *(lab.compared if name == "compare" else ())).stdout)
    check(lab.cli("schema", "simulation_scores").stdout)


def test_the_demo_opens_with_the_leaderboard_and_the_causes(lab, monkeypatch):
    monkeypatch.setattr(Warehouse, "report", lambda *_: None)  # The report has its own tests.
    printed = lab.cli("demo").stdout
    check(printed)
    text = words(printed)
    assert text.startswith("These runs are synthetic")
    assert text.index("synthetic-large is clearly best") < text.index("The commonest cause is")
    assert "--all" not in text


def test_a_shortened_name_can_be_pasted(many):
    rows = [line.split()[0] for line in many.cli("runs").stdout.splitlines() if " tau2" in line]
    assert len(set(rows)) == len(rows) > 40
    [run] = many.json("runs", "--run", rows[7])
    assert "_007_" in run["run_name"] and len(rows[7]) < 60
