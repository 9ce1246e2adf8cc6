"""The warehouse in real DuckDB shells."""

import json
import os
import shutil
import subprocess
import sysconfig
from itertools import product

import pytest

from gd_sql import GdSqlError
from gd_sql.cli import shell
from gd_sql.store.definitions import definitions

VIEWS = [name for name, definition in definitions().items() if definition.kind == "view"]


@pytest.fixture(params=["current", "old"])
def program(request):
    if request.param == "current":
        return shutil.which("duckdb", path=sysconfig.get_path("scripts")) or pytest.skip(
            "no duckdb-cli"
        )
    return os.environ.get("GD_SQL_OLD_SHELL") or pytest.skip(
        "set GD_SQL_OLD_SHELL to a DuckDB 1.5 shell"
    )


@pytest.mark.parametrize(
    ("rule", "basis"), list(product(["exact", "effective"], ["writes", "turns"]))
)
def test_every_view_gives_the_same_rows(demo, program, rule, basis):
    setup = f"set variable gd_rule = '{rule}'; set variable gd_basis = '{basis}';"
    setup += "set variable gd_window = 3;"
    setup += "set variable gd_a = ['synthetic-small']; set variable gd_b = ['synthetic-large'];"
    queries = [f"select json_array('{view}', v)::varchar from {view} as v;" for view in VIEWS]
    command = [program, "-readonly", "-list", "-noheader", "-bail", demo.path]
    done = subprocess.run(command, input=setup + "\n".join(queries), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    with demo.session() as session:
        session.rows(setup)
        expected = [line for query in queries for (line,) in session.rows(query)]

    def comparable(lines):
        # Rounded, since the versions may sum in another order.
        return sorted(
            str(json.loads(x, parse_float=lambda n: round(float(n), 8) + 0.0)) for x in lines
        )

    assert comparable(done.stdout.splitlines()) == comparable(expected)


def test_a_wrong_setting_is_an_error_there_too(demo, program):
    command = [program, "-readonly", demo.path, "set variable gd_basis = 'x'; from gd_steps"]
    assert "writes, calls, turns" in subprocess.run(command, capture_output=True, text=True).stderr


def test_the_shell_command_is_read_only_and_has_the_settings(demo):
    script = ".mode list\nselect 'n=' || max(n) from gd_steps;\ndelete from runs;\n"
    done = demo.cli("shell", "--window", "2", input=script, status=1)
    assert "n=2" in done.stdout
    assert "read-only" in done.stdout + done.stderr


def test_a_missing_shell_says_how_to_install_it(demo, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda *_, **__: None)
    with pytest.raises(GdSqlError, match="pip install duckdb-cli"):
        shell.run_shell(demo.path, [])
