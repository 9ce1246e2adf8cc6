"""The two synthetic retail runs that the examples in the docs use. The second is the better one.

Usage: python tests/example_runs.py FOLDER
"""

import sys
from pathlib import Path

from gd_sql.cli.synthetic import LARGE, write_run


def write_example_runs(folder):
    folder.mkdir(parents=True)
    write_run(folder / "baseline.json")
    write_run(folder / "fixed.json", seed=1, model=LARGE)


if __name__ == "__main__":
    write_example_runs(Path(sys.argv[1]))
