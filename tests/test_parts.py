"""Large files are cut at guessed places. No cut, right or wrong, may change a row."""

import gzip
import json
import random

import pytest
from builders import WRITE, call, gold, run, save, say, simulation

from gd_sql import InputError
from gd_sql.ingest import executors, pipeline, staging
from gd_sql.ingest.formats import json_stream, parts


def document_with_decoys():
    rng = random.Random(1)
    decoy = simulation(call(), id="decoy")
    simulations = [
        simulation(
            say(
                "user", rng.choice(['}, {"messages": [', "é\\你😀", "x"]) * rng.choice([1, 30, 900])
            ),
            call(WRITE, {"order_id": "1", "n": rng.random()}),
            history=[decoy] * rng.choice([0, 0, 3]),
            trial=trial,
        )
        for trial in range(120)
    ]
    return {**run(simulations, [gold()]), "z_history": [decoy] * 40}


def shrink(monkeypatch, part_bytes):
    monkeypatch.setattr(parts, "PART_BYTES", part_bytes)
    monkeypatch.setattr(staging, "PART_BYTES", part_bytes)
    monkeypatch.setattr(json_stream, "BLOCK_BYTES", part_bytes // 2)
    monkeypatch.setattr(json_stream, "_MARGIN_BYTES", part_bytes // 16)


@pytest.mark.parametrize("part_bytes", [701, 5003, 40009])
@pytest.mark.parametrize(
    "layout",
    [{}, {"indent": 2, "sort_keys": True}, {"separators": (",", ":"), "ensure_ascii": False}],
)
def test_any_cut_gives_the_same_rows(lab, other_lab, monkeypatch, part_bytes, layout):
    document = document_with_decoys()
    path = lab.load(document).path
    shrink(monkeypatch, part_bytes)
    other_lab.ingest(save(document, path, **layout), workers=2)
    assert other_lab.contents() == lab.contents()
    assert other_lab.scores("count(*)") == 120


def test_a_long_gzip_and_a_long_list(lab, other_lab, monkeypatch):
    simulations = document_with_decoys()["simulations"]
    shrink(monkeypatch, 5003)
    path = lab.load(simulations).path
    packed = path.with_suffix(".json.gz")
    packed.write_bytes(gzip.compress(path.read_bytes()))
    other_lab.ingest(packed)
    assert other_lab.contents() == lab.contents()
    assert other_lab.scores("count(*)") == 120


def test_a_fault_in_a_late_part_is_placed_in_the_whole_file(lab, monkeypatch):
    shrink(monkeypatch, 5003)
    text = json.dumps(document_with_decoys())
    path = lab.folder / "run.json"
    for broken, cause in (
        (text.replace('"trial": 100', '"trial": []'), "simulation 101,"),
        (text[: text.index(', "z_history"')], "cut short"),
    ):
        path.write_text(broken)
        with pytest.raises(InputError, match=cause):
            lab.ingest(path)


def test_spawned_workers_as_on_windows(lab, other_lab, monkeypatch):
    path = lab.load(document_with_decoys()).path
    shrink(monkeypatch, 20011)
    monkeypatch.setattr(executors, "CAN_FORK", False)
    other_lab.ingest(path, workers=2)
    assert other_lab.contents() == lab.contents()


def test_several_rounds_and_progress(lab, other_lab, monkeypatch):
    paths = [save(run([simulation(call())], [gold()]), lab.folder / f"{n}.json") for n in range(5)]
    lab.ingest(paths)
    monkeypatch.setattr(pipeline, "_ROUND_SOURCES", 2)
    seen = []
    other_lab.ingest(paths, progress=lambda *done_and_total: seen.append(done_and_total))
    assert other_lab.contents() == lab.contents()
    assert seen[-1] == (sum(path.stat().st_size for path in paths),) * 2


def test_a_file_that_changes_while_it_is_read(lab):
    path = save(document_with_decoys(), lab.folder / "run.json")
    with pytest.raises(InputError, match="changed while"):
        lab.ingest(path, progress=lambda *_: path.write_text("{}"))
