"""Runs the benchmarks and prints their results as Markdown."""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

import duckdb

import gd_sql
from benchmarks import scale, speed
from benchmarks.inputs import CORPUS
from benchmarks.measuring import Bench

SUITES = {
    suite.__name__: suite
    for suite in (
        speed.ingest,
        speed.shapes,
        speed.reading,
        speed.interfaces,
        scale.memory,
        scale.growth,
        scale.cluster,
        scale.million,
    )
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", help=f"Any of: {', '.join(SUITES)}. Default: all.")
    parser.add_argument("--repeats", type=int, default=5, help="Runs behind each median.")
    parser.add_argument("--scale", type=float, default=1, help="Multiplies every input's size.")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - SUITES.keys():
        parser.error(f"no suite is named {min(unknown)}")
    # An installed package has its bytecode, and a checkout may not.
    compileall.compile_dir(Path(gd_sql.__file__).parent, quiet=1)
    print(
        f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"DuckDB {duckdb.__version__}, {'real' if CORPUS.is_dir() else 'synthetic'} simulations, "
        f"medians of {arguments.repeats}."
    )
    for name in arguments.suites or SUITES:
        with tempfile.TemporaryDirectory(prefix="gd-sql-bench-") as folder:
            SUITES[name](Bench(Path(folder), arguments.repeats, arguments.scale))


if __name__ == "__main__":
    main()
