"""Large files are cut at guessed places. No cut, right or wrong, may change a row."""

import gzip
import json
import random
import subprocess
import sys

import pytest
from builders import WRITE, call, gold, run, save, say, simulation
from conftest import Lab

from gd_sql import InputError
from gd_sql.ingest import loading, parts, rounds, workers
from gd_sql.ingest.reading import buffer, files
from gd_sql.ingest.rows import collecting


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
    monkeypatch.setattr(collecting, "WAITING_BYTES", part_bytes // 2)
    monkeypatch.setattr(loading, "_CHUNK_BYTES", 400_000)
    monkeypatch.setattr(files, "BLOCK_BYTES", part_bytes // 2)
    monkeypatch.setattr(buffer, "MARGIN_BYTES", part_bytes // 16)


@pytest.fixture(scope="module")
def whole(tmp_path_factory):
    """The document, and its rows when it is read in one part."""
    lab, document = Lab(tmp_path_factory.mktemp("whole")), document_with_decoys()
    lab.load(document)
    assert lab.scores("count(*)") == 120
    return document, lab.contents()


@pytest.mark.parametrize(
    ("part_bytes", "layout"),
    [
        (701, {}),
        (5003, {"indent": 2, "sort_keys": True}),
        (5003, {"separators": (",", ":"), "ensure_ascii": False}),
        (40009, {"indent": 2}),
    ],
)
def test_any_cut_gives_the_same_rows(lab, whole, monkeypatch, part_bytes, layout):
    document, rows = whole
    shrink(monkeypatch, part_bytes)
    lab.ingest(save(document, lab.folder / "run.json", **layout), workers=1)
    assert lab.contents() == rows


def test_long_lists_lines_and_gzips(lab, whole, monkeypatch):
    simulations = whole[0]["simulations"]
    lab.load(simulations)
    shrink(monkeypatch, 5003)
    lines = "".join(json.dumps(each) + "\n" for each in simulations)
    for name, text in (("list.json", json.dumps(simulations)), ("lines.jsonl", lines)):
        (lab.folder / name).write_text(text)
        (lab.folder / f"{name}.gz").write_bytes(gzip.compress(text.encode()))
    report = lab.ingest(lab.folder / "li*", workers=1)
    assert [run.status for run in report.runs] == ["copy"] * 4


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
            lab.ingest(path, workers=1)


def test_spawned_workers_as_on_windows(lab, whole, monkeypatch):
    document, rows = whole
    monkeypatch.setattr(parts, "PART_BYTES", 20011)
    monkeypatch.setattr(workers, "can_fork", lambda: False)
    monkeypatch.setattr(workers, "run_job", None)  # This process reads nothing.
    lab.ingest(save(document, lab.folder / "run.json"), workers=2)
    assert lab.contents() == rows


# Has no `if __name__` guard, and notes how many threads it has at each fork.
SCRIPT = """
import os, sys
import gd_sql
from gd_sql.ingest import parts
parts.PART_BYTES = 20011
os.register_at_fork(before=lambda: print(len(os.listdir("/proc/self/task"))))
gd_sql.Warehouse(sys.argv[1]).ingest(sys.argv[2], workers=2)
print("again")
gd_sql.Warehouse(sys.argv[1] + "2").ingest(sys.argv[2], workers=2)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")
def test_only_a_process_with_no_other_thread_is_forked(lab, whole):
    document, rows = whole
    (script := lab.folder / "script.py").write_text(SCRIPT)
    command = [sys.executable, script, lab.path, save(document, lab.folder / "run.json")]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed.split()[:3] == ["1", "1", "again"]
    assert set(printed.split()[3:]) <= {"1"}
    assert lab.contents() == rows


def test_several_rounds_and_progress(lab, other_lab, monkeypatch):
    paths = [save(run([simulation(call())], [gold()]), lab.folder / f"{n}.json") for n in range(5)]
    lab.ingest(paths)
    monkeypatch.setattr(rounds, "_ROUND_SOURCES", 2)
    seen = []
    other_lab.ingest(paths, progress=lambda *done_and_total: seen.append(done_and_total))
    assert other_lab.contents() == lab.contents()
    assert seen[-1] == (sum(path.stat().st_size for path in paths),) * 2


def test_a_file_that_changes_while_it_is_read(lab):
    path = save(document_with_decoys(), lab.folder / "run.json")
    with pytest.raises(InputError, match="changed while"):
        lab.ingest(path, progress=lambda *_: path.write_text("{}"))
