"""Runs the benchmarks and prints their results as Markdown."""

import argparse
import compileall
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import duckdb

import gd_sql
from benchmarks import analysing, ingesting
from benchmarks.inputs import CORPUS
from benchmarks.measuring import Bench
from gd_sql.store import database

USUAL = (ingesting.ingest, analysing.commands, analysing.runs, analysing.gold)
SUITES = {suite.__name__: suite for suite in (*USUAL, ingesting.cluster, analysing.million)}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", help=f"Any of: {', '.join(SUITES)}. Default: all but the last two."
    )
    parser.add_argument("--repeats", type=int, default=3, help="Runs behind each median.")
    parser.add_argument("--scale", type=float, default=1, help="Multiplies every input's size.")
    parser.add_argument("--beside", type=Path, help="Another checkout, to time beside this one.")
    arguments = parser.parse_args()
    if unknown := set(arguments.suites) - SUITES.keys():
        parser.error(f"no suite is named {min(unknown)}")

    # An installed package has its bytecode and its empty warehouse, and a checkout may not.
    package = Path(gd_sql.__file__).parent
    compileall.compile_dir(package, quiet=1)
    database.create(database.template_path())
    print(
        f"{platform.system()}, {os.cpu_count()} cores, Python {platform.python_version()}, "
        f"DuckDB {duckdb.__version__}, {'real' if CORPUS.is_dir() else 'synthetic'} simulations, "
        f"medians of {arguments.repeats} after a warm-up."
    )
    with tempfile.TemporaryDirectory(prefix="gd-sql-bench-") as top:
        beside = arguments.beside and _installed(arguments.beside, Path(top))
        for suite in [SUITES[name] for name in arguments.suites] or USUAL:
            with tempfile.TemporaryDirectory(dir=top) as folder:
                suite(
                    Bench(Path(folder), arguments.repeats, arguments.scale, package.parent, beside)
                )


def _installed(checkout: Path, folder: Path) -> Path:
    """Built from a copy, since building writes into the checkout."""
    copy = shutil.copytree(checkout, folder / "checkout", ignore=shutil.ignore_patterns(".*"))
    install = ["pip", "install", "--quiet", "--no-deps", "--target", folder / "beside", copy]
    subprocess.run([sys.executable, "-m", *map(str, install)], check=True)
    return folder / "beside"


if __name__ == "__main__":
    main()
