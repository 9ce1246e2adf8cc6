"""Time and memory as the input grows."""

import shutil
import subprocess
import sys
from functools import partial
from itertools import count as numbers
from pathlib import Path

from benchmarks.inputs import Pool, size_mb
from benchmarks.measuring import Bench, gd_sql, heading, output_of, row, seconds_and_peak_mb
from benchmarks.speed import commands, two_runs


def memory(bench: Bench) -> None:
    pool, db = Pool(bench.folder), bench.folder / "fresh.duckdb"
    heading("One large file", "Simulations", "File, MB", "Seconds", "Peak, MB", "Warehouse, MB")
    for count in map(bench.sized, (10_000, 50_000, 100_000)):
        path = pool.one_file(bench.folder / "run.json", count)
        [taken] = bench.seconds(gd_sql(db, "ingest", path), before=partial(db.unlink, True))
        db.unlink()
        _, peak = seconds_and_peak_mb(gd_sql(db, "ingest", path))
        row(count, size_mb(path), taken, peak, size_mb(db))


def growth(bench: Bench) -> None:
    pool, counts = Pool(bench.folder), [bench.sized(10_000), bench.sized(100_000)]
    small, large = (two_runs(bench, pool, count) for count in counts)
    heading("Ten times the data, in seconds", "Command", *(f"{n:,}" for n in counts), "Ratio")
    for (name, on_small), on_large in zip(
        commands(small).items(), commands(large).values(), strict=True
    ):
        before, after = bench.seconds(on_small, on_large)
        row(f"`{name}`", before, after, after / before)
    before, after = (_add_a_small_run(bench, pool, db) for db in (small, large))
    row("`ingest` of 50 more", before, after, after / before)


def _add_a_small_run(bench: Bench, pool: Pool, db: Path) -> float:
    folder, serial = bench.folder / f"added-{db.stem}", numbers()

    def renew() -> None:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        pool.one_file(folder / f"added{next(serial)}.json", 50)

    [taken] = bench.seconds(gd_sql(db, "ingest", folder), before=renew)
    output_of(gd_sql(db, "remove", "added*"))
    return taken


def million(bench: Bench) -> None:
    pool, db = Pool(bench.folder), bench.folder / "million.duckdb"
    pieces, each = 20, bench.sized(50_000)
    measured, read = [], 0.0
    for piece in range(pieces):
        path = pool.one_file(bench.folder / f"{'ab'[piece] if piece < 2 else piece}.json", each)
        measured.append(seconds_and_peak_mb(gd_sql(db, "ingest", path, "--experiment", "all")))
        read += size_mb(path)
        path.unlink()
    title = (
        f"{pieces * each:,} simulations: {read:,.0f} MB of JSON, a {size_mb(db):,.0f} MB warehouse"
    )
    heading(title, "Command", "Seconds", "Peak, MB")
    row(
        f"`ingest`, {pieces} files in all", sum(m[0] for m in measured), max(m[1] for m in measured)
    )
    for name in ("summary", "stats", "export", "show"):
        row(f"`{name}`", *seconds_and_peak_mb(commands(db)[name]))
    row("`ingest` of 50 more", _add_a_small_run(bench, pool, db), "")
    print(f"\nThe export takes {size_mb(db.with_suffix('.out')):,.0f} MB.")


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
    heading(
        "Dask on loopback, in seconds",
        "Simulations",
        "MB",
        "1 process",
        "2 processes",
        "2 Dask workers",
    )
    try:
        for count in map(bench.sized, (800, 10_000, 50_000)):
            path = pool.one_file(bench.folder / "run.json", count)
            ways = (["--workers", 1], ["--workers", 2], ["--scheduler", address])
            ingests = [gd_sql(db, "ingest", path, *way) for way in ways]
            row(count, size_mb(path), *bench.seconds(*ingests, before=partial(db.unlink, True)))
    finally:
        for process in processes:
            process.kill()
