"""Savings that suit a short process of our own. The API leaves its caller's process alone."""

import gc
import os
import sys
from typing import NoReturn

_LIBRARY_SETTINGS = {
    # NumPy's arrays here are small, and idle BLAS threads would spin on DuckDB's cores.
    "OPENBLAS_NUM_THREADS": "1",
    # Arrow's own allocators take huge pages that are slow to clear, and one starts a thread, after
    # which the process could not fork.
    "ARROW_DEFAULT_MEMORY_POOL": "system",
    "JE_ARROW_MALLOC_CONF": "background_thread:false",
}


def trim_start_up(command: str | None) -> None:
    # Most objects come from imports and live to the end, so collecting often would free little.
    gc.set_threshold(200_000)
    for name, value in _LIBRARY_SETTINGS.items():
        os.environ.setdefault(name, value)
    if command == "ingest":
        # With NumPy at hand PyArrow imports it and pandas, a quarter of a small ingest's time.
        sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
        import pyarrow  # noqa: F401 - once, and not again in each reading process


def leave(status: int) -> NoReturn:
    """Every file is closed by now, so the interpreter need not take its objects apart."""
    try:
        for stream in filter(None, (sys.stdout, sys.stderr)):  # A closed one is None.
            stream.flush()
    except OSError:
        sys.exit(status)
    os._exit(status)
