"""Time at the sizes that people usually have."""

import json
import math
import shutil
import sys
import time
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path

import duckdb

from benchmarks.inputs import Pool, add_loop, add_raw_data, gzipped, make_distinct, size_mb
from benchmarks.measuring import Bench, Command, baseline, gd_sql, heading, output_of, row
from gd_sql import Warehouse

_TOTALS = (
    "select sum(misaligned) as m, sum(omitted) as o, "
    "(select count_if(is_reproduced) from check_parity) as r, "
    "avg(gd_mean) as gd from simulation_scores"
)


def commands(db: Path) -> dict[str, Command]:
    """Every command that reads, for a warehouse made by `two_runs`."""
    out = db.with_suffix(".out")
    arguments: list[Command] = [
        *([name] for name in ("summary", "hotspots", "specimens")),
        ["show", "a-0000001"],
        ["query", "from score_summary"],
        ["stats"],
        ["compare", "a", "b"],
        ["export", "--out", out],
        ["report", "--out", out / "report.html"],
        ["figures", "--out", out],
        *([name] for name in ("sequence", "suspects", "audit", "runs", "tools", "schema")),
    ]
    return {str(each[0]): gd_sql(db, *each) for each in arguments}


def two_runs(bench: Bench, pool: Pool, count: int) -> Path:
    db = bench.folder / f"{count}.duckdb"
    for name in "ab" if not db.exists() else "":
        path = pool.one_file(bench.folder / f"{name}.json", count // 2)
        output_of(gd_sql(db, "ingest", path))
        path.unlink()
    return db


def _ingest_beside(bench: Bench, path: Path, *scripts: str) -> list[float]:
    """The time of a first ingest, then of each script. Their totals must agree."""
    db = bench.folder / "fresh.duckdb"
    others = [baseline(script, path) for script in scripts]
    times = bench.seconds(*others, gd_sql(db, "ingest", path), before=partial(db.unlink, True))
    [ours] = json.loads(output_of(gd_sql(db, "query", _TOTALS, "--format", "json")))
    theirs = map(float, output_of(baseline("orjson", path)).split())
    if not all(map(math.isclose, ours.values(), theirs)):
        raise SystemExit(f"gd-sql and the script disagree on {path.name}")
    return [times[-1], *times[:-1]]


def ingest(bench: Bench) -> None:
    pool = Pool(bench.folder)
    scripts = ("orjson", "json", "read_json")
    heading("Ingest, in seconds", "Simulations", "MB", "ingest", *scripts, "ingest / orjson")
    for count in map(bench.sized, (800, 10_000)):
        path = pool.one_file(bench.folder / "run.json", count)
        times = _ingest_beside(bench, path, *scripts)
        row(count, size_mb(path), *times, times[0] / times[1])


def shapes(bench: Bench) -> None:
    folder, count = bench.folder, bench.sized(10_000)
    file, pool = folder / "run.json", partial(Pool, folder)
    makers: dict[str, Callable[[], Path]] = {
        "2,000 files of 5": lambda: pool().many_files(folder / "many", count, 5),
        "Directory of 10,000": lambda: pool().directory(folder / "directory", count),
        "Gzip of 10,000": lambda: gzipped(pool().one_file(file, count)),
        "Heavy `raw_data`, 2,000": lambda: (
            pool(indent=None).edited(add_raw_data).one_file(file, count // 5)
        ),
        "Loops of 5,000 writes, 40": lambda: (
            pool("airline_deepseek*").edited(add_loop(bench.sized(5000))).one_file(file, 40)
        ),
        "Telecom, 6,000": lambda: pool("telecom_gpt*").one_file(file, bench.sized(6000)),
        "Retail, not indented, 10,000": lambda: pool("retail_*", None).one_file(file, count),
    }
    heading(
        "Ingest of other shapes, in seconds", "Shape", "MB", "ingest", "orjson", "ingest / orjson"
    )
    for name, make in makers.items():
        path = make()
        ours, script = _ingest_beside(bench, path, "orjson")
        row(name, size_mb(path), ours, script, ours / script)
        if path.is_dir():
            shutil.rmtree(path)


def reading(bench: Bench) -> None:
    pool, few, many = Pool(bench.folder), bench.sized(800), bench.sized(10_000)
    path = pool.one_file(bench.folder / "run.json", many)
    distinct = two_runs(bench, Pool(bench.folder).edited(make_distinct), many)
    distinct = distinct.rename(distinct.with_stem("distinct"))
    sets = [
        commands(db) for db in (two_runs(bench, pool, few), two_runs(bench, pool, many), distinct)
    ]
    script, *times = bench.seconds(baseline("orjson", path), *(c for s in sets for c in s.values()))
    sizes = (f"{few:,}", f"{many:,}", f"{many:,} distinct")
    heading("Commands, in seconds", "Command", *sizes, f"{many:,} / orjson ({script:.2f} s)")
    for index, name in enumerate(sets[0]):
        own = times[index :: len(sets[0])]
        row(f"`{name}`", *own, own[1] / script)


def interfaces(bench: Bench) -> None:
    pool, count = Pool(bench.folder), bench.sized(10_000)
    db = two_runs(bench, pool, count)

    def milliseconds(work: Callable[[], object]) -> int:
        times = []
        for _ in range(bench.repeats):
            start = time.perf_counter()
            work()
            times.append(time.perf_counter() - start)
        return round(1000 * sorted(times)[len(times) // 2])

    settings = list(product(("exact", "effective"), ("writes", "calls", "turns")))
    heading(f"Plain SQL on {count:,}, in milliseconds", "View", *map(", ".join, settings))
    views = (
        "simulation_scores",
        "gd_steps",
        "gd_sequence",
        "check_parity",
        "hotspots",
        "specimens",
    )
    with duckdb.connect(db, read_only=True) as connection:
        for view in (*views, "write_verdicts", "argument_diffs"):
            times = []
            for rule, basis in settings:
                connection.execute(
                    f"set variable gd_rule = '{rule}'; set variable gd_basis = '{basis}'"
                )
                times.append(milliseconds(connection.sql(f"from {view}").to_arrow_table))
            row(f"`{view}`", *times)

    warehouse = Warehouse(db)
    heading(f"Python API on {count:,}, in milliseconds", "Call", "Time")
    calls: dict[str, Callable[[], object]] = {
        'query("from simulation_scores")': lambda: warehouse.query("from simulation_scores"),
        "summary()": warehouse.summary,
        "stats()": warehouse.stats,
        'compare("a", "b")': lambda: warehouse.compare("a", "b"),
    }
    for name, call in calls.items():
        row(f"`{name}`", milliseconds(call))
    path, fresh = pool.one_file(bench.folder / "run.json", count), bench.folder / "fresh.duckdb"
    script = "import sys, gd_sql; gd_sql.Warehouse(sys.argv[1]).ingest(sys.argv[2])"
    [taken] = bench.seconds(
        [sys.executable, "-c", script, fresh, path], before=partial(fresh.unlink, True)
    )
    row("`ingest(path)`, as a whole process", round(1000 * taken))
