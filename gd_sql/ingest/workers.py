"""Local processes that run reading jobs.

multiprocessing's pools do not serve here: they import the caller's script again unless they fork,
and cannot be stopped in the middle of a job.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from typing import IO, NoReturn

from gd_sql.errors import GdSqlError
from gd_sql.ingest.parts import Job, JobResult, run_job
from gd_sql.store.waiting import awaited

Submit = Callable[[Job], Callable[[], JobResult]]
"""Starts a job, and gives the function that waits for its result."""

_MAX_DEFAULT_WORKERS = 8
_MAX_WORKERS = 60
# A new interpreter takes as long to start as several jobs take to read.
_JOBS_WORTH_SPAWNING = 8
_SERVE = (
    "import sys; from gd_sql.ingest.workers import serve; "
    "serve(sys.stdin.buffer, sys.stdout.buffer)"
)


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(cores or 1, _MAX_DEFAULT_WORKERS)


def can_fork() -> bool:
    """Only a process with no other thread, in Python or in a library, is safe to fork."""
    with suppress(OSError):
        return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1  # noqa: PTH208
    return False


@contextmanager
def local_workers(wanted: int, jobs: int) -> Iterator[Submit]:
    """Enter this before the warehouse is opened. Few jobs are run in this process."""
    count, is_forked = min(wanted, jobs, _MAX_WORKERS), can_fork()
    if count < 2 or (not is_forked and jobs < _JOBS_WORTH_SPAWNING):
        yield lambda job: lambda: run_job(job)
        return
    workers = [_Worker() for _ in range(count)]
    idle: SimpleQueue[_Worker] = SimpleQueue()
    threads = ThreadPoolExecutor(count)

    def run(job: Job) -> JobResult:
        worker = idle.get()
        try:
            return worker.run(job)
        finally:
            idle.put(worker)

    def submit(job: Job) -> Callable[[], JobResult]:
        for worker in workers:
            if not worker.is_started:  # Only now, since unchanged files make no jobs.
                worker.spawn()
        return partial(awaited, threads.submit(run, job))

    try:
        for worker in workers:
            if is_forked:
                worker.fork(workers)
            idle.put(worker)
        yield submit
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.kill()
        threads.shutdown()
        for worker in workers:
            worker.close()


class _Worker:
    def __init__(self) -> None:
        self._pipes: list[IO[bytes]] = []
        self._forked: int | None = None
        self._spawned: subprocess.Popen[bytes] | None = None

    @property
    def is_started(self) -> bool:
        return bool(self._pipes)

    def fork(self, siblings: "list[_Worker]") -> None:
        assert sys.platform == "linux"
        (jobs_in, jobs_out), (results_in, results_out) = os.pipe(), os.pipe()
        self._pipes = [os.fdopen(jobs_out, "wb"), os.fdopen(results_in, "rb")]
        if not (pid := os.fork()):
            try:
                for worker in siblings:
                    worker.close()
                serve(os.fdopen(jobs_in, "rb"), os.fdopen(results_out, "wb"))
            finally:
                os._exit(1)
        self._forked = pid
        os.close(jobs_in)
        os.close(results_out)

    def spawn(self) -> None:
        self._spawned = process = subprocess.Popen(
            [sys.executable, "-P", "-c", _SERVE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(os.path.abspath(p) for p in sys.path)},  # noqa: PTH100
        )
        assert process.stdin and process.stdout
        self._pipes = [process.stdin, process.stdout]

    def run(self, job: Job) -> JobResult:
        jobs, results = self._pipes
        try:
            _send(job, jobs)
            result: JobResult | Exception = pickle.load(results)
        except (EOFError, OSError, pickle.UnpicklingError):
            raise GdSqlError(
                "A reading process died, perhaps for lack of memory. Try again with --workers 1."
            ) from None
        if isinstance(result, Exception):
            raise result
        return result

    def kill(self) -> None:
        if self._spawned:
            self._spawned.kill()
            self._spawned.wait()
        elif self._forked and sys.platform == "linux":
            with suppress(OSError):
                os.kill(self._forked, signal.SIGKILL)
                os.waitpid(self._forked, 0)

    def close(self) -> None:
        for pipe in self._pipes:
            with suppress(OSError):
                pipe.close()


def serve(jobs: IO[bytes], results: IO[bytes]) -> NoReturn:
    """A worker's life. It ends the moment that its parent does, even in the middle of a job."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # With NumPy at hand PyArrow imports it and pandas, which takes as long as ten jobs.
    sys.modules.setdefault("numpy", None)  # type: ignore[arg-type]
    import gd_sql.ingest.rows.columns  # noqa: F401 - on Windows, not while a thread reads a pipe

    # Once glibc has freed so large a block, it keeps the heap rather than give each buffer back to
    # the system. That spares nine in ten page faults.
    bytes(24 * 2**20)
    waiting: SimpleQueue[Job] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                waiting.put(pickle.load(jobs))
        finally:
            os._exit(0)

    threading.Thread(target=listen, daemon=True).start()
    while True:
        try:
            result: JobResult | Exception = run_job(waiting.get())
        except Exception as error:
            result = error
        _send(result, results)


def _send(message: object, pipe: IO[bytes]) -> None:
    pipe.write(pickle.dumps(message, pickle.HIGHEST_PROTOCOL))
    pipe.flush()
