"""Running reading jobs on a Dask cluster."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from gd_sql._version import __version__
from gd_sql.errors import GdSqlError
from gd_sql.ingest.parts import Job, JobResult, run_job
from gd_sql.ingest.workers import Submit


@contextmanager
def cluster_workers(scheduler: str) -> Iterator[Submit]:
    try:
        from distributed import Client
    except ImportError:
        raise GdSqlError(
            '--scheduler needs Dask. In the gd-sql checkout, run: pip install ".[cluster]"'
        ) from None

    def submit(job: Job) -> Callable[[], JobResult]:
        # Workers need not see this machine's disk, so their batches come back in memory.
        with _failures_explained(scheduler):
            future = client.submit(_Task(job._replace(spool=None)).run, pure=False)

        def result() -> JobResult:
            with _failures_explained(scheduler):
                done: JobResult = future.result()
            return done

        return result

    with ExitStack() as stack:
        with _failures_explained(scheduler):
            client = stack.enter_context(Client(scheduler, timeout=10, set_as_default=False))
            client.wait_for_workers(1, timeout=60)
            others = set(client.run(_installed_version).values()) - {__version__}
        if others:
            raise GdSqlError(f"The workers run gd-sql {min(others)}, but this is {__version__}.")
        yield submit


class _Task:
    """Hides the job from Dask, which would search its tuples for other tasks."""

    def __init__(self, job: Job) -> None:
        self._job = job

    def run(self) -> JobResult:
        return run_job(self._job)


def _installed_version() -> str:
    return __version__


@contextmanager
def _failures_explained(scheduler: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Dask passes on whatever a scheduler or worker raised.
        cause = (str(error) or type(error).__name__).splitlines()[0]
        raise GdSqlError(f"The Dask cluster at {scheduler} failed: {cause}") from None
