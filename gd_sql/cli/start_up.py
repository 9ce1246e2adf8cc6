"""Savings that suit a short process of our own. The API leaves its caller's process alone."""

import gc
import os
import sys


def trim_start_up(command: str | None) -> None:
    if command == "ingest":
        # With NumPy at hand PyArrow imports it and pandas, a quarter of a small ingest's time.
        sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
    # NumPy's arrays here are small, and idle BLAS threads would spin on DuckDB's cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # What is imported lives to the end, so the collector need not go over it again and again.
    gc.freeze()
    gc.set_threshold(100_000)
