"""Savings that suit a short process of our own. The API leaves its caller's process alone."""

import gc
import os
import sys


class _Absent:
    """Makes optional modules look as if they were not installed."""

    def __init__(self, names: set[str]) -> None:
        self._names = names

    def find_spec(self, name: str, *_: object) -> None:
        if name in self._names:
            raise ModuleNotFoundError(name, name=name)


def trim_start_up(command: str | None) -> None:
    # PyArrow imports these if it can, which takes a quarter of a second and serves nothing here.
    sys.meta_path.insert(0, _Absent({"pandas", "numpy"} if command == "ingest" else {"pandas"}))
    # NumPy's arrays here are small, and idle BLAS threads would spin on DuckDB's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What is imported lives to the end, so the collector need not go over it again and again.
    gc.freeze()
    gc.set_threshold(100_000)
