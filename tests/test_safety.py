"""Nothing is lost, harmed or leaked."""

import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from pathlib import Path

import duckdb
import pytest
from builders import save, small_run
from conftest import GD_SQL, Lab

from gd_sql import WarehouseError
from gd_sql.cli.synthetic import write_run
from gd_sql.store import database
from gd_sql.store.runs import SIMULATION_TABLES

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")

# Kills the process just before its n-th statement on the warehouse, or as it closes the file.
KILLER = """
import itertools, os, signal, sys, duckdb
from gd_sql.cli import main
limit, counter, connect = int(sys.argv.pop(1)), itertools.count(), duckdb.connect
class Doomed:
    def __init__(self, **options): self.real = connect(**options)
    def __enter__(self): return self
    def __exit__(self, *_): self.close()
    def __getattr__(self, name):
        if name in ("execute", "close") and next(counter) == limit:
            os.kill(os.getpid(), signal.SIGKILL)
        return getattr(self.real, name)
duckdb.connect = Doomed
main()
"""


def state(lab):
    with lab.session() as session:
        return [
            session.rows(f"select count(*), sum(hash(t)) from {t} t") for t in SIMULATION_TABLES
        ]


@pytest.fixture(scope="module")
def two_states(tmp_path_factory):
    lab = Lab(tmp_path_factory.mktemp("growing"))
    path = lab.folder / "run.json"
    write_run(path, tasks=50, trials=2)
    lab.ingest(path)
    warehouse, before = lab.path.read_bytes(), state(lab)
    write_run(path, tasks=50, trials=30)
    lab.ingest(path)
    return warehouse, path, before, state(lab)


@pytest.fixture
def growing(lab, two_states):
    """A file that has grown since it was ingested, and the only two states that may follow."""
    warehouse, *rest = two_states
    lab.path.write_bytes(warehouse)
    return rest


@posix_only
def test_a_kill_between_statements(lab, growing):
    path, before, after = growing
    for limit in range(6, 200, 6):
        command = [sys.executable, "-c", KILLER, str(limit), "ingest", path, "--db", lab.path]
        assert subprocess.run(command, capture_output=True).returncode == -signal.SIGKILL
        if (found := state(lab)) != before:
            break
    assert limit > 20
    assert found == after


@posix_only
def test_a_kill_while_the_file_is_being_written(lab, growing):
    path, before, after = growing

    def written():
        return [p.stat().st_mtime_ns for p in lab.folder.glob("gd.duckdb*") if p.exists()]

    start = written()
    process = subprocess.Popen([*GD_SQL, "ingest", path, "--db", lab.path])
    while process.poll() is None and written() == start:
        time.sleep(0.0005)
    process.kill()
    assert process.wait() == -signal.SIGKILL
    assert state(lab) in (before, after)
    lab.ingest(path)
    assert state(lab) == after


@posix_only
@pytest.mark.parametrize("kilobytes", [100, 2000, 4500])
def test_a_full_disk(lab, growing, kilobytes):
    import resource

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (kilobytes * 1024,) * 2)

    path, before, after = growing
    command = [*GD_SQL, "ingest", path, "--db", lab.path]
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=no_room)
    assert "Traceback" not in done.stderr
    assert done.returncode == 0 or "too large" in done.stderr
    assert state(lab) == (before if done.returncode else after)
    lab.ingest(path)
    assert state(lab) == after


@pytest.mark.parametrize("read_only", [True, False])
def test_another_program_holds_the_file(lab, read_only):
    lab.load(small_run())
    path = save(small_run(model="x"), lab.folder / "new.json")
    with duckdb.connect(lab.path, read_only=read_only):
        assert "Another program holds" in lab.cli("ingest", path, status=1).stderr
        lab.cli("summary", status=0 if read_only else 1)


@pytest.mark.parametrize("kind", ["duckdb", "sqlite", "json"])
def test_someone_elses_file_is_left_alone(lab, kind):
    path = save(small_run(), lab.folder / "run.json")
    if kind == "json":
        lab.path.write_bytes(path.read_bytes())
    else:
        connection = {"duckdb": duckdb, "sqlite": sqlite3}[kind].connect(str(lab.path))
        connection.execute("create table runs as select 1 as mine")
        connection.close()
    before = lab.path.read_bytes()
    for command in (["ingest", path], ["remove", "x"], ["summary"], ["demo", "--db", lab.path]):
        assert "not a gd-sql warehouse" in lab.cli(*command, status=1).stderr
    assert lab.path.read_bytes() == before


def test_reading_makes_no_warehouse(lab):
    with pytest.raises(WarehouseError, match="no warehouse"):
        lab.summary()
    assert list(lab.folder.iterdir()) == []


def test_the_users_own_objects_survive(lab):
    lab.load(small_run(), "run.json")
    with duckdb.connect(lab.path) as connection:
        connection.execute(
            "create table placed as select 7 as n; create table staged as from placed;"
            "create view mine as select count(*) from simulation_scores;"
            "update warehouse_info set definitions_hash = 'older'"
        )
    lab.load(small_run() | {"simulations": []}, "run.json")
    lab.load(small_run(model="y"), "other.json")
    lab.remove("run")
    lab.set_tool_types({"x": "read"})
    assert lab.one("select placed.n, staged.n as m, mine.* from placed, staged, mine") == (7, 7, 3)


def test_no_file_is_made_in_a_folder_that_is_its_owners_alone(lab, monkeypatch):
    """Windows gives a folder of mode 700 permissions of its own, which moved files keep."""
    private, moved = set(), {}
    mkdir, replace = os.mkdir, os.replace

    def noting_mkdir(path, mode=0o777, **options):
        if mode == 0o700:
            private.add(Path(path))
        mkdir(path, mode, **options)

    def noting_replace(draft, target):
        moved[Path(target).name] = private.intersection(Path(draft).parents)
        replace(draft, target)

    monkeypatch.setattr(os, "mkdir", noting_mkdir)
    monkeypatch.setattr(os, "replace", noting_replace)
    monkeypatch.setattr(os, "rename", noting_replace)
    lab.load(small_run())
    lab.export(lab.folder / "out")
    lab.cli("runs", "--out", "runs.csv")
    assert {"gd.duckdb", "runs.parquet", "runs.csv"} <= moved.keys()
    assert not any(moved.values())


def test_a_warehouse_in_memory_has_every_view_and_is_no_file(lab, monkeypatch):
    lab.load(small_run())
    names = "select view_name from duckdb_views() where not internal order by 1"
    for template in (database.template_path(), lab.folder / "not built"):
        monkeypatch.setattr(database, "template_path", lambda found=template: found)
        with database.in_memory() as connection:
            assert connection.execute(names).fetchall() == lab.rows(names)
            assert connection.execute("from score_summary").fetchall() == []
            assert connection.execute("select max(path) from duckdb_databases()").fetchall() == [
                (None,)
            ]


def test_no_output_overwrites_the_warehouse_or_a_run(lab):
    lab.load(small_run())
    for command in ("summary", "report"):
        assert "holds a database" in lab.cli(command, "--out", lab.path, status=1).stderr
        assert "holds benchmark results" in lab.cli(command, "--out", "run1.json", status=1).stderr
    assert lab.scores("count(*)") == 3


def test_the_demo_keeps_out_of_the_users_warehouse(lab):
    lab.load(small_run())
    before = lab.path.read_bytes()
    assert "synthetic" in lab.cli("demo").stdout
    lab.cli("demo", "--db", lab.path, status=1)
    assert [run.status for run in lab.ingest(lab.folder).runs] == ["unchanged"]
    assert lab.path.read_bytes() == before


def test_credentials_are_stored_nowhere(lab):
    """Reports and exports are made from the tables, so they cannot hold one either."""
    secret = "sk-" + os.urandom(8).hex()
    document = small_run(token=secret, retrieval_config_kwargs={"a": [{"b": secret}]})
    for side in ("agent_info", "user_info"):
        document["info"][side]["llm_args"] = {
            "temperature": 0.5,
            "reasoning_effort": "low",
            "api_key": secret,
            "api_base": f"https://me:{secret}@example.com",
            "seed": secret,
            "verbosity": secret,
            "top_p": {"headers": {"Authorization": secret}},
            secret: 1,
        }
    document["simulations"][0]["info"] = {"error": f"Incorrect API key: {secret}"}
    document["simulations"][0]["messages"][1]["raw_data"] = {"headers": {"key": secret}}
    said = [lab.cli("ingest", save(document, lab.folder / "run.json"))]
    document["info"]["num_trials"] = secret
    said.append(lab.cli("ingest", save(document, lab.folder / "bad.json"), status=1))

    kept = json.loads(lab.one("select agent_llm_args from runs"))
    assert kept == {"reasoning_effort": "low", "temperature": 0.5}
    assert secret not in str([said, lab.every_row()])
