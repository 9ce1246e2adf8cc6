"""The Parquet files, read back by Polars, which shares no code with DuckDB."""

import json
from pathlib import Path

import polars as pl
import pytest
from builders import small_run

from gd_sql import GdSqlError
from gd_sql.present import exporting


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_plain_types_counts_and_keys(demo, tmp_path):
    out = tmp_path / "it's [我的] out"
    demo.cli("export", "--out", out, "--window", "3")
    manifest = json.loads((out / "manifest.json").read_bytes())
    frames = {path.stem: pl.read_parquet(path.read_bytes()) for path in out.glob("*.parquet")}
    assert {name: len(frame) for name, frame in frames.items()} == manifest["row_counts"]
    assert {
        "runs",
        "messages",
        "gd_steps",
        "gd_sequence",
        "check_parity",
        "stats_auc",
    } <= frames.keys()
    plain = (pl.String, pl.Int32, pl.Int64, pl.Float64, pl.Boolean, pl.Datetime)
    assert all(isinstance(kind, plain) for frame in frames.values() for kind in frame.dtypes)
    assert isinstance(frames["simulations"].schema["started_at"], pl.Datetime)
    assert frames["simulation_scores"].schema["is_success"] == pl.Boolean
    assert json.loads(frames["tool_calls"]["arguments"][0]) == {"email": "sam@example.com"}
    assert manifest["settings"]["window"] == frames["gd_steps"]["n"].max() == 3
    for keys in (["simulation_uid"], ["run_id", "simulation_id"]):
        joined = frames["gd_steps"].join(frames["simulations"], keys, validate="m:1")
        assert len(joined) == len(frames["gd_steps"]) > 0
    assert frames["stats_auc"]["auc"].to_list() == demo.stats(window=3)["auc"].to_pylist()


def test_keys_do_not_depend_on_other_runs(lab, other_lab):
    other_lab.load(small_run(model="first"), "first.json")
    for each in (lab, other_lab):
        each.load(small_run(), "run.json")
        each.export(each.folder / "out", runs=["run"])
    a, b = (
        pl.read_parquet(each.folder / "out/simulation_scores.parquet") for each in (lab, other_lab)
    )
    assert a.equals(b) and len(a) == 3


def test_partitions_follow_the_runs_and_spare_other_files(lab):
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


@pytest.mark.parametrize("name", ["runs.parquet", "manifest.json"])
@pytest.mark.parametrize("after_an_export", [True, False])
def test_a_file_of_the_users_is_not_overwritten(lab, name, after_an_export):
    lab.load(small_run())
    out = lab.folder / "out"
    out.mkdir()
    if after_an_export:
        lab.export(out)
    (out / name).write_text("{}")
    before = snapshot(out)
    with pytest.raises(GdSqlError, match=name):
        lab.export(out)
    assert snapshot(out) == before


@pytest.mark.parametrize("stage", ["writing", "moving"])
def test_a_failed_export_leaves_the_last_one(lab, monkeypatch, stage):
    out = lab.folder / "out"
    lab.load(small_run())
    lab.export(out)
    before = snapshot(out)
    lab.load(small_run(model="x"))
    owner, name = (exporting, "_copy") if stage == "writing" else (Path, "rename")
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
