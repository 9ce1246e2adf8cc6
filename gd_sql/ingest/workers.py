"""Where reading jobs run: in this process, in local processes, or on a Dask cluster."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from dataclasses import replace

from gd_sql._version import __version__
from gd_sql.errors import GdSqlError
from gd_sql.ingest.formats.parts import Job, JobResult, run_job

# Forked workers start at once and do not import the caller's script again. Others take a while.
CAN_FORK = sys.platform == "linux"
_JOBS_WORTH_A_POOL = 2 if CAN_FORK else 12
_MAX_DEFAULT_WORKERS = 8
_CLUSTER_JOBS_IN_FLIGHT = 64


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_WORKERS)


def run_jobs(jobs: Sequence[Job], workers: int, scheduler: str | None) -> Iterator[JobResult]:
    """The jobs' results, in the jobs' order."""
    if scheduler is not None:
        return _on_cluster(jobs, scheduler)
    if workers > 1 and len(jobs) >= _JOBS_WORTH_A_POOL:
        return _in_pool(jobs, min(workers, len(jobs)))
    return map(run_job, jobs)


def _in_order(executor: Executor, jobs: Sequence[Job], in_flight: int) -> Iterator[JobResult]:
    pending: deque[Future[JobResult]] = deque()
    for job in jobs:
        pending.append(executor.submit(run_job, job))
        if len(pending) >= in_flight:
            yield pending.popleft().result()
    while pending:
        yield pending.popleft().result()


def _in_pool(jobs: Sequence[Job], workers: int) -> Iterator[JobResult]:
    context = multiprocessing.get_context("fork" if CAN_FORK else "spawn")
    pool = ProcessPoolExecutor(workers, context, _start_worker)
    try:
        yield from _in_order(pool, jobs, len(jobs))
    except BrokenExecutor:
        raise GdSqlError(
            "A reading process died, perhaps for lack of memory. Try again with --workers 1."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _installed_version() -> str:
    return __version__


def _on_cluster(jobs: Sequence[Job], scheduler: str) -> Iterator[JobResult]:
    try:
        from distributed import Client
    except ImportError:
        raise GdSqlError(
            '--scheduler needs Dask. In the gd-sql checkout, run: pip install ".[cluster]"'
        ) from None
    try:
        with Client(scheduler, timeout=10, set_as_default=False) as client:
            client.wait_for_workers(1, timeout=60)
            if others := set(client.run(_installed_version).values()) - {__version__}:
                raise GdSqlError(
                    f"The workers run gd-sql {min(others)}, but this is {__version__}."
                )
            # Workers need not see this machine's disk, so their batches come back as bytes.
            remote = [replace(job, spool=None) for job in jobs]
            with client.get_executor(pure=False) as executor:
                yield from _in_order(executor, remote, _CLUSTER_JOBS_IN_FLIGHT)
    except GdSqlError:
        raise
    except Exception as error:  # Dask passes on whatever a scheduler or worker raised.
        cause = (str(error) or type(error).__name__).splitlines()[0]
        raise GdSqlError(f"The Dask cluster at {scheduler} failed: {cause}") from None
