"""Every example in the docs runs, and nothing is undocumented."""

import re
import shlex
import subprocess
import sys

import generated
import pytest
from conftest import ROOT, Lab
from example_runs import write_example_runs

from gd_sql import Warehouse
from gd_sql.cli.app import COMMANDS

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")), ROOT / "CHANGELOG.md"]
GUIDES = [page for page in PAGES if page not in generated.FILES]


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def examples(name, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(name), re.DOTALL)


def with_results(lab):
    write_example_runs(lab.folder / "results")
    return lab


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    lab = with_results(Lab(tmp_path_factory.mktemp("study")))
    lab.ingest(lab.folder / "results")
    return lab


@pytest.mark.parametrize("path", generated.FILES, ids=lambda path: path.name)
def test_generated_files_are_fresh(path):
    is_fresh = text_of(path) == generated.FILES[path]()
    assert is_fresh, "run python tests/generated.py"


def commands_in(page):
    """The page's gd-sql commands, but for the one that needs a cluster (see test_cluster.py)."""
    lines = [line for line in "".join(examples(page, "sh")).splitlines() if "://" not in line]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("gd-sql ")]


@pytest.mark.parametrize("page", [p for p in GUIDES if commands_in(p)], ids=lambda page: page.name)
def test_the_commands_run(lab, page):
    with_results(lab)
    # Writing the figures or the report is slow, and the README's examples do so already.
    done = [command for command in commands_in(PAGES[0]) if "--out" in command and page != PAGES[0]]
    commands = [command for command in commands_in(page) if command not in done]
    for command in commands if commands[0][0] == "ingest" else [["ingest", "results"], *commands]:
        lab.cli(*command)
        if "--out" in command:
            assert (lab.folder / command[command.index("--out") + 1]).exists()


def test_the_readme_shows_what_the_demo_prints(demo):
    commands = (["leaderboard", "--by", "model"], ["causes"])
    for command, sample in zip(commands, examples("README.md", "text"), strict=True):
        printed = demo.cli(*command).stdout.splitlines()
        assert [line for line in sample.splitlines() if line not in printed] == []


@pytest.mark.parametrize(
    "sql",
    [sql for page in GUIDES if page.stem != "architecture" for sql in examples(page, "sql")],
    ids=lambda sql: sql[:30],
)
def test_the_queries_give_rows(study, sql):
    assert len(study.query(sql)) > 0


def test_the_python_examples_run(lab):
    code = "\n".join(examples("docs/api.md", "python"))
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=with_results(lab).folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "('baseline', 'added')" in done.stdout and "'topic': 'returns'" in done.stdout
    assert "'total_drift': 1.0, 'cause': 'wrong_arguments'" in done.stdout


def test_the_equivalences_example_loads(study, tmp_path):
    [content] = examples("docs/usage.md", "csv")
    (tmp_path / "same.csv").write_text(content)
    assert study.set_equivalences(tmp_path / "same.csv") == 3


def test_every_command_and_method_is_explained():
    guides = "".join(text_of(page) for page in GUIDES)
    commands = [command.__name__ for group in COMMANDS.values() for command in group]
    assert [name for name in commands if f"gd-sql {name}" not in guides] == []
    methods = [name for name in vars(Warehouse) if not name.startswith("_") and name != "session"]
    assert [name for name in methods if f"`{name}(" not in text_of("docs/api.md")] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text_of(page)):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", text_of(path))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
