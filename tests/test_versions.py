"""Warehouses of earlier and later releases."""

import gzip
import shutil

import duckdb
import pytest
from builders import save, small_run
from conftest import ROOT

from gd_sql import WarehouseError
from gd_sql.store import install
from gd_sql.store.definitions import definitions


@pytest.fixture
def first_format(lab):
    """builders.small_run(), as format 1 stored it. This file is never made again."""
    with gzip.open(ROOT / "tests/data/format_1.duckdb.gz") as packed, lab.path.open("wb") as file:
        shutil.copyfileobj(packed, file)
    return lab


def change(lab, sql):
    with duckdb.connect(lab.path) as connection:
        connection.execute(sql)


def test_the_first_format_opens_whole(first_format, other_lab):
    other_lab.load(small_run())
    assert first_format.contents() == other_lab.contents()
    assert first_format.one("select aligned, misaligned, omitted from score_summary") == (1, 1, 2)
    assert first_format.one("from notes") == "mine"
    assert first_format.one("from tool_overrides") == ("my_tool", "write")
    again = first_format.ingest(save(small_run(), first_format.folder / "again.json"))
    assert again.runs[0].status == "moved"


def test_tables_change_only_with_the_format(first_format, other_lab):
    other_lab.load(small_run())
    sql = "select table_name, column_name, data_type, is_nullable from duckdb_columns() "
    sql += "semi join duckdb_tables() using (table_oid) where table_name != 'notes' order by all"
    assert first_format.rows(sql) == other_lab.rows(sql)


def test_old_views_are_replaced_and_obsolete_ones_dropped(first_format):
    change(
        first_format,
        "create or replace view hotspots as select 1 as old; create view gone as select 1;"
        "update warehouse_info set definitions_hash = 'older', gd_sql_version = '0.0.1', "
        "installed_names = installed_names || ['gone']",
    )
    assert first_format.one("select sum(misaligned)::integer from hotspots") == 1
    assert first_format.rows("from duckdb_views() where view_name = 'gone'") == []
    assert first_format.one("select installed_names from warehouse_info") == list(definitions())


@pytest.mark.parametrize("is_sound", [True, False])
def test_a_migration_runs_whole_or_not_at_all(first_format, monkeypatch, is_sound):
    before = first_format.contents()
    version = install.FORMAT_VERSION + 1
    migration = "alter table runs add column note varchar default 'new';" + (
        "" if is_sound else "oops"
    )
    with monkeypatch.context() as later:
        real = install.read_sql
        later.setattr(install, "FORMAT_VERSION", version)
        later.setattr(
            install,
            "read_sql",
            lambda p: migration if p == f"migrations/{version}.sql" else real(p),
        )
        if is_sound:
            assert first_format.one("select note, format_version from runs, warehouse_info") == (
                "new",
                version,
            )
            assert first_format.contents() == before
            return
        with pytest.raises(duckdb.Error):
            first_format.summary()
    assert first_format.contents() == before
    assert "note" not in first_format.query("from runs").column_names


def test_an_upgrade_does_not_take_a_name_of_the_users(first_format):
    change(
        first_format,
        "update warehouse_info set definitions_hash = 'older', "
        "installed_names = list_filter(installed_names, lambda n: n != 'hotspots')",
    )
    with pytest.raises(WarehouseError, match="your view hotspots"):
        first_format.summary()


@pytest.mark.parametrize(
    "newer", ["format_version = 99", "definitions_hash = 'newer', gd_sql_version = '99.0.0'"]
)
def test_a_newer_file_is_refused(first_format, newer):
    change(first_format, f"update warehouse_info set {newer}")
    before = first_format.path.read_bytes()
    assert "newer gd-sql" in first_format.cli("remove", "*", status=1).stderr
    assert first_format.path.read_bytes() == before
