"""Warehouses of earlier and later releases."""

import gzip
import hashlib
import shutil

import duckdb
import pytest
import xxhash
from builders import READ, as_directory, call, save, simulation, small_run
from conftest import ROOT, Lab

from gd_sql import WarehouseError
from gd_sql.ingest import agenda, identity, loading
from gd_sql.ingest.rows import voice
from gd_sql.store import install, meanings
from gd_sql.store.definitions import definitions
from gd_sql.store.runs import RUN_TABLES, SIMULATION_TABLES, lacking_facts


def unpack_first_format(lab):
    """builders.small_run(), as format 1 stored it. This file is never made again."""
    with gzip.open(ROOT / "tests/data/format_1.duckdb.gz") as packed, lab.path.open("wb") as file:
        shutil.copyfileobj(packed, file)
    return lab


@pytest.fixture(scope="module")
def migration(tmp_path_factory):
    """That warehouse once it has been opened, and its columns as they were before."""
    lab = unpack_first_format(Lab(tmp_path_factory.mktemp("migrated")))
    before = stored_columns(lab)
    lab.query("select 1")
    return lab, before


@pytest.fixture
def first_format(lab, migration):
    shutil.copyfile(migration[0].path, lab.path)
    return lab


def change(lab, sql):
    with duckdb.connect(lab.path) as connection:
        connection.execute(sql)


def stored_columns(lab):
    with duckdb.connect(lab.path, read_only=True) as connection:
        return {
            table: connection.sql(f"from {table} order by all").to_arrow_table().to_pydict()
            for table in (*SIMULATION_TABLES, *RUN_TABLES)
            if connection.execute("from duckdb_tables() where table_name = ?", [table]).fetchall()
        }


def test_the_first_format_opens_whole(migration):
    first_format, before = migration
    assert first_format.one("select aligned, misaligned, omitted from score_summary") == (1, 1, 2)
    after = stored_columns(first_format)
    for table, columns in before.items():
        for name in columns.keys() - {"transcript_hash", "content_hash"}:
            assert after[table][name] == columns[name], (table, name)
    assert set(after["messages"]["is_preloaded"] + after["simulations"]["reward_basis"]) == {None}
    assert first_format.one("from notes") == "mine"
    assert first_format.one("from tool_overrides") == ("my_tool", "write")


def lacking(lab):
    with lab.session() as session:
        return lacking_facts(session.connection)


def test_an_ingest_fills_in_what_the_first_format_lacks(first_format, other_lab):
    assert "until `gd-sql ingest`" in lacking(first_format)
    first_format.rename("*", "mine", experiment="study")
    kept = "select run_id, run_name, experiment, ingested_at from runs"
    before = first_format.rows(kept)
    path = save(small_run(), first_format.folder / "again.json")
    assert [run.status for run in first_format.ingest(path).runs] == ["moved"]
    assert first_format.rows(kept) == before
    assert lacking(first_format) is None
    other_lab.ingest(path)
    rows = "select * exclude (run_id, simulation_key) from {} order by all"
    for table in SIMULATION_TABLES:
        assert first_format.rows(rows.format(table)) == other_lab.rows(rows.format(table))


def as_if_format_1_had_read(lab, path, digest):
    lab.ingest(path)
    change(
        lab,
        f"update runs set source_xxh128 = null, source_sha256 = '{digest}', reader_version = null;"
        "update simulations set content_hash = 0, transcript_hash = 0",
    )


@pytest.mark.parametrize("is_directory", [False, True])
def test_a_sha256_finds_its_run_and_lasts_until_the_file_changes(lab, is_directory):
    """The stored content matches nothing, as if the old reader had seen other conversations."""
    document, home = small_run(), lab.folder / "home"
    if is_directory:
        as_directory(document, home)
        files = [home / "results.json", *sorted(home.glob("simulations/*"))]
    else:
        files = [save(document, home / "results.json")]
    sha256, xxh128 = (
        digest("".join(digest(f.read_bytes()).hexdigest() for f in files).encode()).hexdigest()
        if is_directory
        else digest(files[0].read_bytes()).hexdigest()
        for digest in (hashlib.sha256, xxhash.xxh3_128)
    )
    as_if_format_1_had_read(lab, home, sha256)
    moved = home.rename(lab.folder / "moved")
    assert [run.status for run in lab.ingest(moved).runs] == ["moved"]
    assert lab.one("select source_sha256, source_xxh128 from runs") == (sha256, xxh128)

    with (moved / "results.json").open("a") as file:
        file.write("\n")
    assert [run.status for run in lab.ingest(moved).runs] == ["unchanged"]
    assert lab.one(f"select source_sha256, source_xxh128 = '{xxh128}' from runs") == (None, False)


def test_a_regraded_copy_shares_its_conversations_with_a_first_format_run(first_format):
    document = small_run()
    document["simulations"][1]["reward_info"]["reward"] = 1.0
    assert first_format.load(document).status == "added"
    sql = "select count(*), sum(reward) from pooled_scores"
    assert first_format.one(sql, by="domain") == (3, 2)


def test_a_newer_reader_reads_stored_runs_again_by_itself(lab, monkeypatch):
    named, unnamed = (lab.load([simulation(call())], experiment="e") for _ in range(2))
    kept = "select run_id, run_name, experiment, ingested_at from runs order by 1"
    before = lab.rows(kept)
    for module in (agenda, identity, loading):
        monkeypatch.setattr(module, "READER_VERSION", 99)
    # This reader sees other conversations in the same bytes.
    monkeypatch.setattr(voice, "transcript", lambda simulation: simulation.messages[1:])
    report = lab.ingest(named.path)
    assert [(run.run_id, run.status) for run in report.runs] == [(named.run_id, "refreshed")]
    assert [run.run_id for run in report.refreshed] == [unnamed.run_id]
    assert lab.rows(kept) == before
    assert lab.one("select count(*) from messages") == 4
    assert [run.status for run in lab.ingest(lab.folder).runs] == ["unchanged"] * 2


def test_tables_change_only_with_the_format(first_format, other_lab):
    other_lab.load(small_run())
    sql = "select table_name, column_name, data_type, is_nullable from duckdb_columns() "
    sql += "semi join duckdb_tables() using (table_oid) where table_name != 'notes' order by all"
    assert first_format.rows(sql) == other_lab.rows(sql)


def test_an_upgrade_replaces_views_and_works_out_meanings_again(first_format, monkeypatch):
    monkeypatch.setattr(meanings, "_SIMULATIONS_AT_ONCE", 3)
    first_format.load([simulation(call(READ, result="Failed to find"), call(READ))])
    before = first_format.contents()
    change(
        first_format,
        "update tool_calls set is_rejected = false, turn = 9, result_index = null;"
        "update simulations set turns = 9 where turns = 2;"
        "create or replace view hotspots as select 1 as old; create view gone as select 1;"
        "update warehouse_info set definitions_hash = 'older', gd_sql_version = '0.0.1', "
        "installed_names = installed_names || ['gone']",
    )
    assert first_format.contents() == before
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
