"""The time of `ingest`, beside that of the script that one would write instead."""

import json
import math
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.inputs import Pool, add_loop, add_raw_data, gzipped, size_mb
from benchmarks.measuring import Bench, Command, heading, row

_SCRIPT = Path(__file__).with_name("script.py")
_TOTALS = (
    "select sum(misaligned) as m, sum(omitted) as o, "
    "(select count_if(is_reproduced) from check_parity) as r, "
    "avg(gd_mean) as gd from simulation_scores"
)


def _shapes(bench: Bench, folder: Path) -> dict[str, Callable[[], Path]]:
    few, many = bench.sized(800), bench.sized(10_000)
    file, airline, pool = folder / "run.json", Pool(bench.folder), partial(Pool, bench.folder)
    return {
        "10,000 simulations in one file": lambda: airline.one_file(file, many),
        "10,000 as JSON Lines": lambda: pool(indent=None).lines(folder / "run.jsonl", many),
        "10,000 gzipped": lambda: gzipped(airline.one_file(file, many)),
        "10,000 in the directory format": lambda: airline.directory(folder / "run", many),
        "10,000 in 2,000 files": lambda: airline.many_files(folder / "runs", many, 5),
        "800 in one file": lambda: airline.one_file(file, few),
        "800 in 16 files": lambda: airline.many_files(folder / "runs", few, -(-few // 16)),
        "40 with loops of 5,000 writes": lambda: (
            pool("airline_deepseek*").edited(add_loop(bench.sized(5000))).one_file(file, 40)
        ),
        "2,000 with heavy `raw_data`": lambda: (
            pool(indent=None).edited(add_raw_data).one_file(file, many // 5)
        ),
        "6,000 of telecom": lambda: pool("telecom_gpt*").one_file(file, bench.sized(6000)),
    }


def _first(command: Command, db: Path) -> Command:
    return command._replace(before=partial(db.unlink, missing_ok=True))


def ingest(bench: Bench) -> None:
    folder = bench.folder / "input"
    db, other_db = bench.folder / "ours.duckdb", bench.folder / "other.duckdb"
    columns = ("MB", "`ingest`, s", "Script, s", "`ingest` / script", "Peak MB", "Script's peak MB")
    heading("Ingest", "Input", *columns, *["Beside, s"] * bool(bench.beside))
    for name, make in _shapes(bench, folder).items():
        folder.mkdir()
        path = make()
        script = Command([_SCRIPT, path])
        commands = [_first(bench.gd_sql(db, "ingest", path), db), script]
        # The first release reads no JSON Lines.
        if (other := bench.other(other_db, "ingest", path)) and path.suffix != ".jsonl":
            commands.append(_first(other, other_db))
        ours, theirs, *beside = bench.time(*commands)
        [totals] = json.loads(bench.gd_sql(db, "query", _TOTALS, "--format", "json").output())
        if not all(map(math.isclose, totals.values(), map(float, script.output().split()))):
            raise SystemExit(f"gd-sql and the script disagree on {name}")
        times = (ours.seconds, theirs.seconds, ours.seconds / theirs.seconds)
        peaks = (round(ours.peak_mb), round(theirs.peak_mb))
        last = [beside[0].seconds if beside else ""] * bool(bench.beside)
        row(name, round(size_mb(path)), *times, *peaks, *last)
        shutil.rmtree(folder)


def cluster(bench: Bench) -> None:
    """On one machine the workers share its cores, so this shows only what the hand-off costs."""
    pool, db = Pool(bench.folder), bench.folder / "fresh.duckdb"
    address = "tcp://127.0.0.1:18786"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    worker = ["worker", address, "--nthreads", "1", "--no-nanny", *local]
    processes = [
        subprocess.Popen([sys.executable, "-m", "dask", *arguments], stderr=subprocess.DEVNULL)
        for arguments in (["scheduler", "--port", "18786", *local], worker, worker)
    ]
    heading("Dask on loopback, in seconds", "Simulations", "1 process", "2 processes", "2 of Dask")
    try:
        path = pool.one_file(bench.folder / "run.json", count := bench.sized(10_000))
        ways = (["--workers", 1], ["--workers", 2], ["--scheduler", address])
        ingests = [_first(bench.gd_sql(db, "ingest", path, *way), db) for way in ways]
        row(count, *(timing.seconds for timing in bench.time(*ingests)))
    finally:
        for process in processes:
            process.kill()
