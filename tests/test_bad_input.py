"""Files that must be refused, with the cause named and nothing lost."""

import base64
import gzip
import json
import random
import re
import sys
import tracemalloc
from contextlib import suppress

import pyarrow as pa
import pytest
from builders import WRITE, call, gold, run, save, simulation, small_run

from gd_sql import InputError
from gd_sql.ingest import memory
from gd_sql.ingest.limits import Unreadable
from gd_sql.ingest.parts import gc_paused
from gd_sql.ingest.reading import value_end
from gd_sql.ingest.reading.files import opened
from gd_sql.ingest.reading.value_end import lenient_length, value_length

TEXT = json.dumps(small_run(), indent=1)
LINES = "".join(json.dumps(each) + "\n" for each in small_run()["simulations"])


def dumped(document):
    return json.dumps(document).encode()


def edited(old, new):
    assert old in TEXT
    return TEXT.replace(old, new).encode()


BAD = {
    "empty.json": (b"", "empty"),
    "cut.json": (TEXT[:-200].encode(), r"simulation 3, line \d+, byte \d+: the JSON is cut short"),
    "twice.json": ((TEXT + TEXT).encode(), "more text follows the end"),
    "garbled.json": (
        edited('"trial": 1,', '"trial": 1;'),
        r"simulation 2, line \d+.*not valid JSON",
    ),
    "type.json": (edited('"trial": 1', '"trial": "one"'), "simulation 2.*got `str` at `trial`"),
    "deep_type.json": (edited('"error": false', '"error": 0'), r"at `messages\[2\].error`"),
    "fraction.json": (edited('"trial": 1', '"trial": 1.5'), "simulation 2.*`trial`"),
    "huge.json": (edited('"trial": 1', f'"trial": {2**70}'), "simulation 2.*`trial`"),
    "tasks.json": (
        edited('"actions": [', '"actions": 3, "x": ['),
        r"expected `array.* at `tasks\[0\]",
    ),
    "time.json": (edited('"trial": 1', '"start_time": "01/02/2026"'), "simulation 2.*ISO 8601"),
    "sent.json": (edited('"error": false', '"timestamp": "noon"'), "simulation 1.*ISO 8601"),
    "utf16.json": (TEXT.encode("utf-16"), "--encoding"),
    "cut.jsonl": (LINES[:-30].encode(), r"simulation 3, line 3, byte \d+: the JSON is cut short"),
    "torn.jsonl": (LINES.replace("}]}\n", "\n", 1).encode(), "line 1.*no whole JSON value"),
    "type.jsonl": (LINES.replace('"trial": 1', '"trial": []').encode(), "line 2.*at `trial`"),
    "lines.json": (LINES.encode(), "need a .jsonl name"),
    "ungraded.json": (b'{"messages": []}', "it lacks `reward_info` or `termination_reason`"),
    "no_traj.jsonl": (b'{"task_id": 1, "reward": 0, "trial": 0}', "v1 record it lacks `traj`"),
    "much_gold.json": (dumped(run([simulation()], [gold()] * 1001)), "1,001 actions.*is 1,000"),
    "many_pairs.json": (
        dumped(run([simulation(*[call()] * 1001)], [gold()] * 1000)),
        "1,001 calls and 1,000 gold actions of cancel_pending_order",
    ),
    "gbk.json": (TEXT.replace("Hello", "你好").encode("gbk"), "not UTF-8"),
    "gbk_key.json": ('{"你好": 1}'.encode("gbk"), "not UTF-8"),
    "foreign.json": (b'{"name": "package"}', "not a results file"),
    "text.json": (b"Hello", "not valid JSON"),
    "two_lists.json": (TEXT[:-1].encode() + b', "simulations": []}', "appears twice"),
    "hollow.json": (json.dumps(run([{"x": 1}])).encode(), "simulation 1.*none of a simulation's"),
    "cut.json.gz": (gzip.compress(TEXT.encode())[:-20], "gzip is cut short"),
    "plain.json.gz": (TEXT.encode(), "not a sound gzip"),
}


def test_the_error_names_the_file_and_the_cause(lab):
    lab.load(small_run())
    before = lab.path.read_bytes()
    for name, (content, _) in BAD.items():
        (lab.folder / name).write_bytes(content)
    paths = [lab.folder / name for name in BAD]
    errors = lab.ingest(paths, strict=False).errors
    for error, (name, (_, cause)) in zip(errors, BAD.items(), strict=True):
        assert re.search(f"{name}: .*{cause}", str(error))
    assert lab.path.read_bytes() == before

    # Small files share a batch, and a fault in one must not reach its neighbours.
    paths.insert(len(paths) // 3, save(small_run(model="x"), lab.folder / "good.json"))
    report = lab.ingest(paths, strict=False)
    assert (len(report.errors), lab.scores("count(*), sum(aligned)")) == (len(BAD), (6, 2))


def test_a_damaged_gzip_is_let_go_without_a_collection_of_garbage(tmp_path):
    path = tmp_path / "cut.json.gz"
    path.write_bytes(gzip.compress(b" " * 2**22)[:-20])
    before = pa.total_allocated_bytes()
    tracemalloc.start()
    with gc_paused():
        for _ in range(20):
            with suppress(Unreadable), opened(str(path)) as read:
                while read(2**20):
                    pass
        held = tracemalloc.get_traced_memory()[0] + pa.total_allocated_bytes() - before
    tracemalloc.stop()
    assert held < 2 * 2**22  # `read` still holds the last file's block.


@pytest.mark.parametrize("path", ["", " "])
def test_an_empty_path_is_not_the_current_folder(lab, monkeypatch, path):
    monkeypatch.chdir(save(small_run(), lab.folder / "run.json").parent)
    with pytest.raises(InputError, match="no path"):
        lab.ingest(path)
    assert not lab.path.exists()


@pytest.mark.parametrize(("calls", "size"), [(10, 5_000_000), (500, 200_000)])
def test_huge_arguments_go_in(lab, monkeypatch, calls, size):
    monkeypatch.setattr(memory, "_WORTH_BOUNDING_BYTES", 0)
    rng = random.Random(0)
    texts = (base64.b64encode(rng.randbytes(size * 3 // 4)).decode() for _ in range(calls))
    made = [call(WRITE, {"order_id": text}) for text in texts]
    save(run([simulation(*made)], [gold()]), lab.folder / "huge.json")
    save(small_run(), lab.folder / "small.json")
    assert [each.simulations for each in lab.ingest(lab.folder, workers=1).runs] == [1, 3]
    assert lab.one(f"select count(*) from tool_calls where strlen(arguments) > {size}") == calls


def test_huge_gold_that_many_simulations_take_from_their_task(lab, monkeypatch):
    monkeypatch.setattr(memory, "_WORTH_BOUNDING_BYTES", 0)
    lab.load(run([simulation() for _ in range(300)], [gold(WRITE, {"order_id": "x" * 10**6})]))
    assert lab.one("select count(*) from gold_actions") == 300


@pytest.mark.parametrize("measure", [value_length, lenient_length])
def test_where_a_value_ends(measure):
    values = [b'{"a": ["]", 1]}', b'"\\u00e9\\"\xc3\xa9"', b"-1.5e3", b"null", b"[NaN, -Infinity]"]
    for value in [*values, b'"\\ud83d and on"']:
        assert measure(memoryview(value + b", 2]"), 0, is_all=False) == len(value)
        for length in range(len(value)):
            assert measure(memoryview(value[:length]), 0, is_all=False) is None, value[:length]


def test_msgspec_still_says_where_a_value_ends(monkeypatch):
    """If it does not, reading is right but slow."""
    monkeypatch.delattr(value_end, "lenient_length")
    assert value_length(memoryview(b"[1], 2"), 0, is_all=True) == 3
    assert value_length(memoryview(b"[1, 2"), 0, is_all=False) is None


@pytest.mark.parametrize("name", ["missing.json", "cut.json", "foreign.json"])
def test_the_command_says_one_line_and_makes_no_warehouse(lab, name):
    if name in BAD:
        (lab.folder / name).write_bytes(BAD[name][0])
    [line] = lab.cli("ingest", name, status=1).stderr.splitlines()
    assert line.startswith("error: ") and name in line
    assert not lab.path.exists()


def test_a_file_cut_anywhere_is_refused(lab):
    text = json.dumps(small_run(), sort_keys=True)
    for length in range(len(text)):
        (lab.folder / f"{length}.json").write_text(text[:length])
    report = lab.ingest(lab.folder, strict=False)
    assert (len(report.errors), report.runs, report.skipped) == (len(text), [], [])


def test_a_run_that_is_now_cut_keeps_its_rows(lab):
    path = lab.load(small_run()).path
    path.write_text(TEXT[:-50])
    assert lab.ingest(path, strict=False).errors
    assert lab.scores("count(*)") == 3


def capped():
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def nested(depth, inside):
    return TEXT.replace(inside, f'{inside}, "x": {"[" * depth}{"]" * depth}').encode()


def oversized(path):
    start, end = TEXT.split("Hello", 1)
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
        file.writelines([start.encode(), *[b"x" * 2**20] * 200, end.encode()])


PAST_A_LIMIT = {
    "arguments.json": (lambda p: p.write_bytes(nested(101, '"order_id": "2"')), "limit of 100"),
    "nested.json": (lambda p: p.write_bytes(nested(10**6, '"trial": 1')), "nested more deeply"),
    "large.json": (oversized, "limit of 128 MiB"),
    "large.json.gz": (oversized, "limit of 128 MiB"),
    "bomb.json.gz": (lambda p: p.write_bytes(gzip.compress(b" " * 2**24) * 1000), "gzip expands"),
}


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with a Linux resource limit")
@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_limits_hold_under_a_memory_cap(lab, name):
    write, cause = PAST_A_LIMIT[name]
    write(lab.folder / name)
    assert cause in lab.cli("ingest", name, status=1, preexec_fn=capped).stderr
    (lab.folder / name).unlink()


@pytest.mark.skipif(sys.platform != "linux", reason="caps memory with a Linux resource limit")
def test_a_long_loop_is_ordinary_input(lab):
    looping = simulation(*[call(), call(WRITE, {"order_id": "9"})] * 2500)
    save(run([looping], [gold(), gold()]), lab.folder / "loop.json")
    for command in (["ingest", "loop.json"], ["show", "1"], ["specimens", "--basis", "turns"]):
        lab.cli(*command, preexec_fn=capped)
    assert lab.scores("aligned, misaligned") == (2, 4998)
    assert lab.one("select count(*) from write_pairs") == 2 * 5000
