"""The time and memory of what reads a warehouse."""

import json
import shutil
from pathlib import Path

import gd_sql
from benchmarks.inputs import Pool, add_gold_writes, make_distinct, size_mb
from benchmarks.measuring import Bench, Command, heading, once, row

_ANALYSES = (
    *("summary", "leaderboard", "causes", "hotspots", "specimens", "suspects"),
    *("stats", "sequence", "dynamics", "audit", "export", "report", "figures"),
)
_NOT_IN_THE_FIRST_RELEASE = ("leaderboard", "causes", "dynamics")


def _arguments(name: str, db: Path) -> list[object]:
    out = db.with_suffix(".out")
    more: dict[str, list[object]] = {
        "show": ["a-0000000"],
        "compare": ["a", "b"],
        "query": ["from score_summary"],
        "export": ["--out", out / "export"],
        "report": ["--out", out / "report.html"],
        "figures": ["--out", out / "figures"],
    }
    return [name, *more.get(name, [])]


def _ours(bench: Bench, db: Path, name: str) -> Command:
    return bench.gd_sql(db, *_arguments(name, db))


def _other(bench: Bench, db: Path, name: str) -> list[Command]:
    """The same command of the checkout beside this one, on its own warehouse."""
    db = db.with_suffix(".other.duckdb")
    other = bench.other(db, *_arguments(name, db))
    return [other] if other and name not in _NOT_IN_THE_FIRST_RELEASE else []


def _warehouse(bench: Bench, name: str, *paths: Path, with_other: bool = False) -> Path:
    db = bench.folder / f"{name}.duckdb"
    bench.gd_sql(db, "ingest", *paths).output()
    if with_other and (other := bench.other(db.with_suffix(".other.duckdb"), "ingest", *paths)):
        other.output()
    return db


def _two_runs(bench: Bench, pool: Pool, count: int, *, with_other: bool = False) -> Path:
    paths = [pool.one_file(bench.folder / f"{name}.json", count // 2) for name in "ab"]
    return _warehouse(bench, str(count), *paths, with_other=with_other)


def commands(bench: Bench) -> None:
    few, many = bench.sized(800), bench.sized(10_000)
    small = _two_runs(bench, Pool(bench.folder), few, with_other=True)
    large = _two_runs(bench, Pool(bench.folder).edited(make_distinct), many)
    columns = (f"{few:,}, s", f"{many:,}, s", f"{many:,}, peak MB")
    heading("Commands", "Command", *columns, *[f"Beside on {few:,}, s"] * bool(bench.beside))
    for name in (*_ANALYSES, "compare", "show", "query"):
        on_small, on_large, *beside = bench.time(
            _ours(bench, small, name), _ours(bench, large, name), *_other(bench, small, name)
        )
        last = [beside[0].seconds if beside else ""] * bool(bench.beside)
        row(f"`{name}`", on_small.seconds, on_large.seconds, round(on_large.peak_mb), *last)

    warehouse, pool = gd_sql.Warehouse(large), Pool(bench.folder)
    batch = [json.loads(text) for _, _, text in pool.texts(256, "batch")]
    heading("Python, after a first call", "Call", "Seconds")
    for name, call in {
        "`gd_sql.score` of 256 simulations": lambda: gd_sql.score(batch, tasks=pool.tasks),
        f"`summary()` of {many:,}": warehouse.summary,
        f'`query("from simulation_scores")` of {many:,}': (
            lambda: warehouse.query("from simulation_scores")
        ),
    }.items():
        row(name, bench.time_call(call))


def runs(bench: Bench) -> None:
    pool, count = Pool(bench.folder), bench.sized(2000)
    one = _warehouse(bench, "one", pool.one_file(bench.folder / "a.json", count))
    many = _warehouse(bench, "many", pool.many_files(bench.folder / "runs", count, 5))
    title = f"{count:,} simulations, in seconds"
    heading(title, "Command", "In one run", f"In {-(-count // 5):,} runs", "Ratio")
    for name in _ANALYSES:
        together, apart = bench.time(_ours(bench, one, name), _ours(bench, many, name))
        row(f"`{name}`", together.seconds, apart.seconds, apart.seconds / together.seconds)


def gold(bench: Bench) -> None:
    writes = bench.sized(500)
    pool = Pool(bench.folder, "airline_deepseek*").edited(add_gold_writes(writes))
    db = _warehouse(bench, "gold", pool.one_file(bench.folder / "a.json", 4), with_other=True)
    title = f"Four conversations with {writes:,} gold writes of one tool"
    beside = ["Beside once, s", "Beside, peak MB"] * bool(bench.beside)
    heading(title, "Command", "Seconds", "Peak MB", *beside)
    for name in ("summary", "report"):
        timings = [*bench.time(_ours(bench, db, name)), *map(once, _other(bench, db, name))]
        row(
            f"`{name}`", *(cell for each in timings for cell in (each.seconds, round(each.peak_mb)))
        )


def million(bench: Bench) -> None:
    pool, db = Pool(bench.folder), bench.folder / "million.duckdb"
    files, each = 20, bench.sized(50_000)
    ingests, read = [], 0.0
    for number in range(files):
        path = pool.one_file(bench.folder / f"{'ab'[number] if number < 2 else number}.json", each)
        ingests.append(once(bench.gd_sql(db, "ingest", path, "--experiment", "all")))
        read += size_mb(path)
        path.unlink()
    sizes = f"{read:,.0f} MB of JSON, a {size_mb(db):,.0f} MB warehouse"
    heading(f"{files * each:,} simulations, once: {sizes}", "Command", "Seconds", "Peak MB")
    seconds, peaks = zip(*ingests, strict=True)
    row(f"`ingest`, {files} files in all", sum(seconds), round(max(peaks)))
    more = pool.one_file(bench.folder / "more.json", 50)
    for name, command in {
        **{f"`{n}`": _ours(bench, db, n) for n in ("summary", "stats", "causes", "export", "show")},
        "`ingest` of 50 more": bench.gd_sql(db, "ingest", more),
    }.items():
        timing = once(command)
        row(name, timing.seconds, round(timing.peak_mb))
        shutil.rmtree(db.with_suffix(".out"), ignore_errors=True)
