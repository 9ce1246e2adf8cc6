"""Files that must be refused, with the cause named and nothing lost."""

import gzip
import json
import sys

import pytest
from builders import WRITE, call, gold, run, save, simulation, small_run

from gd_sql import InputError

TEXT = json.dumps(small_run(), indent=1)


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
    "tasks.json": (edited('"actions": [', '"actions": 3, "x": ['), "in `tasks`: expected `array"),
    "time.json": (edited('"trial": 1', '"start_time": "01/02/2026"'), "simulation 2.*ISO 8601"),
    "nan.json": (edited('"reward": 1.0', '"reward": NaN'), "NaN and Infinity"),
    "half.json": (edited("Hello", r"\ud83d and more text"), "surrogate"),
    "utf16.json": (TEXT.encode("utf-16"), "UTF-16"),
    "gbk.json": (TEXT.replace("Hello", "你好").encode("gbk"), "not UTF-8"),
    "gbk_key.json": ('{"你好": 1}'.encode("gbk"), "not UTF-8"),
    "foreign.json": (b'{"name": "package"}', "not a results file"),
    "text.json": (b"Hello", "not valid JSON"),
    "two_lists.json": (TEXT[:-1].encode() + b', "simulations": []}', "appears twice"),
    "hollow.json": (json.dumps(run([{"x": 1}])).encode(), "simulation 1.*none of a simulation's"),
    "cut.json.gz": (gzip.compress(TEXT.encode())[:-20], "gzip is cut short"),
    "plain.json.gz": (TEXT.encode(), "not a sound gzip"),
}


@pytest.mark.parametrize("name", BAD)
def test_the_error_names_the_file_and_the_cause(lab, name):
    content, cause = BAD[name]
    lab.load(small_run())
    before = lab.path.read_bytes()
    (lab.folder / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        lab.ingest(lab.folder / name)
    assert lab.path.read_bytes() == before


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
