"""Whatever is typed as an argument gets a result or a clear error."""

import os
from pathlib import Path
from typing import get_args, get_type_hints

import pytest
import typer
from builders import small_run
from conftest import Lab

from gd_sql import GdSqlError, Warehouse, WarehouseError
from gd_sql.cli.app import build_app

NOT_UTF8 = "caf\udce9"


def numeric_options():
    """Each one after its command, and the arguments that this needs."""
    for name, command in typer.main.get_command(build_app()).commands.items():
        types = get_type_hints(command.callback)
        needed = ["run1" for each in command.params if each.required]
        for option in command.params:
            if {int, float} & {types[option.name], *get_args(types[option.name])}:
                yield [name, *needed, option.opts[0]]


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("arguments"))
    lab.load(small_run())
    return lab


def test_a_huge_number_in_any_option(lab):
    commands = [each for each in numeric_options() if each[-1] != "--seed"]
    assert ["specimens", "--limit"] in commands
    assert ["summary", "--window"] in commands
    for command in commands:
        assert "Invalid value" in lab.cli(*command, "9" * 23, status=2).stderr
    assert "Invalid value" in lab.cli("specimens", "--limit", "9" * 5000, status=2).stderr
    for number in ("nan", "inf"):
        lab.cli("compare", "run1", "run1", "--gate", "--tolerance", number, status=2)
    lab.cli("stats", "--part", "auc", "--seed", "9" * 23)
    lab.cli("specimens", "--limit", "9" * 17)
    lab.cli("show", "9" * 23, status=1)
    lab.cli("show", "0:" + "9" * 5000, status=1)


@pytest.mark.parametrize("option", ["--window", "--resamples"])
def test_a_number_that_fits_but_is_past_a_limit(lab, option):
    assert option[2:] in lab.cli("stats", option, "9" * 17, status=1).stderr


@pytest.mark.parametrize(
    "command",
    [
        ["ingest", "run1.json", "--experiment"],
        ["rename", "run1"],
        ["query"],
        ["summary", "--run"],
        ["summary", "--db"],
        ["export", "--out"],
    ],
)
def test_bytes_that_are_not_utf8(lab, command):
    assert '"caf?" holds bytes that are not UTF-8' in lab.cli(*command, NOT_UTF8, status=1).stderr


def test_such_bytes_in_python(lab):
    before = lab.rows("from runs")
    for call in (
        lambda: lab.ingest(lab.folder / "run1.json", experiment=NOT_UTF8),
        lambda: lab.rename("run1", NOT_UTF8),
        lambda: lab.rename("run1", domain=NOT_UTF8),
        lambda: lab.set_tool_types({NOT_UTF8: "read"}),
        lambda: lab.query(f"select '{NOT_UTF8}'"),
        lambda: lab.query("select ?", [NOT_UTF8]),
        lambda: Warehouse(NOT_UTF8).summary(),
    ):
        with pytest.raises(GdSqlError, match="UTF-8"):
            call()
    assert lab.rows("from runs") == before


def test_a_warehouse_is_a_file(lab, monkeypatch):
    monkeypatch.chdir(lab.folder)
    before = set(lab.folder.iterdir())
    with pytest.raises(WarehouseError, match=r"cannot be :memory:.*gd_sql\.score"):
        Warehouse(":memory:").ingest("run1.json")
    for command in (["ingest", "run1.json"], ["summary"], ["demo"]):
        for db in (":memory:", ".", os.devnull, "x" * 5000, "run1.json/gd.duckdb"):
            assert lab.cli(*command, "--db", db, status=1).stderr.startswith("error: ")
    assert set(lab.folder.iterdir()) == before


def test_a_folder_that_may_not_be_read(lab, monkeypatch):
    locked = lab.folder / "locked"
    locked.mkdir(mode=0)
    if os.access(locked, os.X_OK):  # Permissions do not stop root, nor Windows.
        real = Path.stat

        def stat(path, **options):
            if path.parent == locked:
                raise PermissionError(13, "Permission denied")
            return real(path, **options)

        monkeypatch.setattr(Path, "stat", stat)
    db = locked / "gd.duckdb"
    for command in (["ingest", "run1.json"], ["summary"], ["remove", "x"], ["demo"]):
        said = lab.cli(*command, "--db", db, status=1).stderr
        assert said == f"error: Cannot open {db}: Permission denied.\n"
    locked.chmod(0o700)
