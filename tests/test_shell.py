"""The warehouse in real DuckDB shells."""

import json
import os
import shutil
import subprocess
import sysconfig

import pytest
from conftest import Lab

from gd_sql import GdSqlError
from gd_sql.cli import shell
from gd_sql.cli.synthetic import write_run
from gd_sql.store.definitions import definitions

VIEWS = [
    name
    for name, definition in definitions().items()
    if definition.kind == "view" and definition.is_public
]
# The current shell has the engine that Python has, so a few views are enough there.
A_FEW = ["simulation_scores", "gd_steps", "failure_causes"]


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("shell"))
    for seed, name in enumerate("ab"):
        write_run(lab.folder / f"{name}.json", tasks=12, trials=2, seed=seed)
    lab.ingest(lab.folder)
    return lab


@pytest.fixture
def program(request):
    if request.param == "current":
        found = shutil.which("duckdb", path=sysconfig.get_path("scripts"))
        return found or pytest.skip("no duckdb-cli")
    return os.environ.get("GD_SQL_OLD_SHELL") or pytest.skip(
        "set GD_SQL_OLD_SHELL to a DuckDB 1.5 shell"
    )


@pytest.mark.parametrize(
    ("program", "views", "rule", "basis"),
    [
        ("current", A_FEW, "effective", "calls"),
        ("old", VIEWS, "exact", "writes"),
        ("old", VIEWS, "effective", "turns"),
    ],
    indirect=["program"],
)
def test_the_views_give_the_same_rows(study, program, views, rule, basis):
    setup = f"set variable gd_rule = '{rule}'; set variable gd_basis = '{basis}';"
    setup += "set variable gd_window = 3;"
    setup += "set variable gd_a = ['a']; set variable gd_b = ['b'];"
    queries = [f"select json_array('{view}', v)::varchar from {view} as v;" for view in views]
    command = [program, "-readonly", "-list", "-noheader", "-bail", study.path]
    script = setup + "\n".join(queries)
    done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    with study.session() as session:
        session.rows(setup)
        expected = [line for query in queries for (line,) in session.rows(query)]

    def comparable(lines):
        # Rounded, since the versions may sum in another order.
        rows = (json.loads(x, parse_float=lambda n: round(float(n), 8) + 0.0) for x in lines)
        return sorted(json.dumps(row, sort_keys=True) for row in rows)

    assert comparable(done.stdout.splitlines()) == comparable(expected)


@pytest.mark.parametrize("program", ["current", "old"], indirect=True)
def test_a_wrong_setting_is_an_error_there_too(study, program):
    command = [program, "-readonly", study.path, "set variable gd_basis = 'x'; from gd_steps"]
    assert "writes, calls, turns" in subprocess.run(command, capture_output=True, text=True).stderr


def test_the_shell_command_is_read_only_and_has_the_settings(study):
    script = ".mode list\nselect 'n=' || max(n) from gd_steps;\ndelete from runs;\n"
    done = study.cli("shell", "--window", "2", input=script, status=1)
    assert "n=2" in done.stdout
    assert "read-only" in done.stdout + done.stderr


def test_a_missing_shell_says_how_to_install_it(study, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(GdSqlError, match="pip install duckdb-cli"):
        shell.run_shell(study.path, [])
