"""The Parquet files, read back by Polars, which shares no code with DuckDB."""

import json
import re
from contextlib import chdir
from itertools import product
from pathlib import Path

import duckdb
import polars as pl
import pytest
from builders import small_run
from conftest import Lab
from polars.testing import assert_frame_equal

from gd_sql import GdSqlError
from gd_sql.present import exporting
from gd_sql.present.exporting import contents
from gd_sql.present.exporting.parquet import Writer
from gd_sql.store import keeping


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def read(folder):
    return {path.stem: pl.read_parquet(path.read_bytes()) for path in folder.glob("*.parquet")}


@pytest.fixture(scope="module")
def exported(demo, tmp_path_factory):
    out = tmp_path_factory.mktemp("export") / "it's [我的] out"
    demo.cli("export", "--out", out, "--window", "3")
    return out, json.loads((out / "manifest.json").read_bytes()), read(out)


@pytest.fixture
def few_relations(monkeypatch):
    """For the tests of how files are placed, which need not wait for all seventy."""
    names = ["runs", "simulations", "messages", "tool_calls", "tasks", "gold_actions"]
    monkeypatch.setattr(contents, "relations", lambda kind: names * (kind == "table"))
    monkeypatch.setattr(contents, "PER_SIMULATION", {})
    monkeypatch.setattr(contents, "STATISTICS", {})
    monkeypatch.setattr(contents, "START_WITH", ["runs"])
    monkeypatch.setattr(exporting, "KEEPABLE", [])


def test_plain_types_counts_and_keys(demo, exported):
    _, manifest, frames = exported
    assert {name: len(frame) for name, frame in frames.items()} == manifest["row_counts"]
    assert {
        "runs",
        "messages",
        "gd_steps",
        "gd_sequence",
        "check_parity",
        "stats_auc",
        "failure_causes",
        "stats_causes",
        "stats_leaderboard",
        "stats_dynamics",
    } <= frames.keys()
    plain = (pl.String, pl.Int32, pl.Int64, pl.Float64, pl.Boolean, pl.Datetime)
    assert all(isinstance(kind, plain) for frame in frames.values() for kind in frame.dtypes)
    assert isinstance(frames["simulations"].schema["started_at"], pl.Datetime)
    assert frames["simulation_scores"].schema["is_success"] == pl.Boolean
    assert json.loads(frames["tool_calls"]["arguments"][0]) == {"user_id": "sam_001"}
    assert manifest["settings"]["window"] == frames["gd_steps"]["n"].max() == 3
    for keys in (["simulation_uid"], ["run_id", "simulation_id"]):
        joined = frames["gd_steps"].join(frames["simulations"], keys, validate="m:1")
        assert len(joined) == len(frames["gd_steps"]) > 0
    assert frames["stats_auc"]["auc"].to_list() == demo.stats(window=3)["auc"].to_pylist()


def check_the_manifest(manifest, frames):
    assert manifest["relations"].keys() == frames.keys()
    for name, relation in manifest["relations"].items():
        frame = frames[name]
        assert list(relation["columns"]) == frame.columns
        unexplained = [c for c, column in relation["columns"].items() if not column["description"]]
        assert unexplained == [], name
        assert relation["key"] and not frame.select(relation["key"]).is_duplicated().any(), name
        for other, columns in relation["references"].items():
            referring = frame.select(columns).drop_nulls()
            assert referring.join(frames[other], columns, "anti").is_empty(), (name, other)


def test_the_manifest_explains_each_column_and_its_keys_hold(exported):
    _, manifest, frames = exported
    check_the_manifest(manifest, frames)
    verdicts = manifest["relations"]["write_verdicts"]
    assert verdicts["key"] == ["simulation_uid", "call_index"]
    assert verdicts["references"]["gold_actions"] == ["simulation_uid", "gold_index"]
    assert verdicts["columns"]["arguments"]["type"] == "VARCHAR"


def test_the_keys_hold_on_real_runs(corpus, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "STATISTICS", {})
    lab = Lab(tmp_path)
    lab.ingest([corpus / "runs", corpus / "scripted"])
    check_the_manifest(lab.export(tmp_path / "out"), read(tmp_path / "out"))


def test_the_readme_names_five_files_and_its_query_runs(exported):
    out, _, frames = exported
    readme = (out / "README.md").read_text(encoding="utf-8")
    assert "6 runs with 720 simulations" in readme
    listed = re.findall(r"(?m)^\| `(\w+)` \| ([\d,]+) ", readme)
    assert {name: int(rows.replace(",", "")) for name, rows in listed} == {
        name: len(frame) for name, frame in frames.items()
    }
    first = "simulation_scores failure_causes write_verdicts gold_verdicts runs"
    assert [name for name, _ in listed[:5]] == first.split()
    with chdir(out):
        counts = duckdb.sql(re.search(r"(?s)```sql(.*?)```", readme)[1]).fetchall()
    assert sum(row[2] for row in counts) == (frames["simulations"]["reward"] == 0).sum()


def test_batches_write_the_same_rows(demo, exported, monkeypatch):
    out, _, whole = exported
    monkeypatch.setattr(keeping, "BATCH_SIMULATIONS", 400)
    monkeypatch.setattr(contents, "STATISTICS", {})
    demo.export(out.with_name(f"{out.name} in batches"), window=3)
    batched = read(out.with_name(f"{out.name} in batches"))
    assert batched.keys() == {name for name in whole if not name.startswith("stats_")}
    for name, frame in batched.items():
        assert_frame_equal(frame, whole[name])


def test_batches_may_be_partitioned(lab, few_relations, monkeypatch):
    runs = [lab.load(small_run(model=model)).run_id for model in "ab"]
    monkeypatch.setattr(keeping, "BATCH_SIMULATIONS", 2)
    monkeypatch.setattr(contents, "PER_SIMULATION", {"simulation_scores": ""})
    lab.export(lab.folder / "out", partition_by_run=True)
    for run_id in runs:
        scores = pl.read_parquet(lab.folder / f"out/simulation_scores/{run_id}-*.parquet")
        assert sorted(scores.select("simulation_id", "total_drift").rows()) == [
            ("a", 0),
            ("b", 1),
            ("c", 1),
        ]


def test_a_readme_of_the_users_is_left_alone(lab, few_relations):
    lab.load(small_run())
    (lab.folder / "README.md").write_text("Mine")
    assert "README.gd-sql.md says" in lab.cli("export", "--out", ".").stdout
    assert (lab.folder / "README.md").read_text() == "Mine"
    assert (lab.folder / "README.gd-sql.md").read_text().startswith("# gd-sql export")


def test_keys_do_not_depend_on_other_runs(lab, other_lab, few_relations):
    other_lab.load(small_run(model="first"), "first.json")
    for each in (lab, other_lab):
        each.load(small_run(), "run.json")
        each.export(each.folder / "out", runs=["run"])
    a, b = (pl.read_parquet(each.folder / "out/simulations.parquet") for each in (lab, other_lab))
    assert a.equals(b) and len(a) == 3


def test_partitions_follow_the_runs_and_spare_other_files(lab, few_relations):
    out = lab.folder / "out"
    first, second = lab.load(small_run()), lab.load(small_run(model="x"))
    lab.export(out, partition_by_run=True)
    assert len(pl.read_parquet(out / "messages/*.parquet")) == lab.one(
        "select count(*) from messages"
    )
    mine = [out / "mine.parquet", out / "messages/notes.txt"]
    for path in mine:
        path.write_text("mine")
    lab.remove(first.run_id)
    lab.export(out, partition_by_run=True)
    assert [path.name for path in out.glob("messages/*.parquet")] == [f"{second.run_id}-0.parquet"]
    lab.export(out)
    assert not (out / "simulations").exists()
    assert [path.read_text() for path in mine] == ["mine", "mine"]


def test_a_file_of_the_users_is_not_overwritten(lab, few_relations):
    lab.load(small_run())
    for name, after_an_export in product(["runs.parquet", "manifest.json"], [True, False]):
        out = lab.folder / f"{name}-{after_an_export}"
        out.mkdir()
        if after_an_export:
            lab.export(out)
        (out / name).write_text("{}")
        before = snapshot(out)
        with pytest.raises(GdSqlError, match=name):
            lab.export(out)
        assert snapshot(out) == before


@pytest.mark.parametrize("stage", ["writing", "moving"])
def test_a_failed_export_leaves_the_last_one(lab, few_relations, monkeypatch, stage):
    out = lab.folder / "out"
    lab.load(small_run())
    lab.export(out)
    before = snapshot(out)
    lab.load(small_run(model="x"))
    owner, name = (Writer, "_copy") if stage == "writing" else (Path, "rename")
    real, calls = getattr(owner, name), iter(range(1000))
    failing_call = 5 if stage == "writing" else len(before) + 5

    def failing(*arguments):
        if next(calls) == failing_call:
            raise PermissionError("held open")
        return real(*arguments)

    monkeypatch.setattr(owner, name, failing)
    with pytest.raises(GdSqlError, match="held open"):
        lab.export(out)
    assert snapshot(out) == before
