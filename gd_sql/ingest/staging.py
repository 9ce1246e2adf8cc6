"""Reading sources into batches on disk, while earlier ones are loaded."""

import os
import tempfile
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

from gd_sql.errors import GdSqlError, InputError
from gd_sql.ingest import parts
from gd_sql.ingest.assembling import ReadPart, StagedRun, assemble
from gd_sql.ingest.parts import Job, JobResult, Part, filled, plan_parts, run_job, weight
from gd_sql.ingest.rows.batches import Batch
from gd_sql.ingest.sources import Source
from gd_sql.ingest.workers import Submit

# How far reading may run ahead of loading, which bounds the disk that it takes.
JOBS_IN_FLIGHT = 64


class Stager:
    """Starts to read `sources` into `folder` at once. `advance` is told of the bytes read."""

    def __init__(
        self, sources: list[Source], folder: Path, submit: Submit, advance: Callable[[int], None]
    ) -> None:
        self._folder = folder
        self._submit = submit
        self._advance = advance
        self._job_numbers = count()
        self._plans = {source: plan_parts(source) for source in sources}
        planned = [part for plan in self._plans.values() for part in plan]
        weights = [
            source.sizes[0] if part.is_only_hashed else weight(part.paths[0], part.size)
            for source, plan in self._plans.items()
            for part in plan
        ]
        # Small parts share a job, since a job has a fixed cost.
        self._unstarted = map(self._job, filled(planned, weights, parts.PART_BYTES))
        self._started: deque[tuple[Job, Callable[[], JobResult]]] = deque()
        self._unclaimed: deque[ReadPart] = deque()
        self._spooled: list[Batch] = []
        self._start_more()

    def stage(self, source: Source) -> list[StagedRun] | InputError:
        """The runs in the next of the sources, each checked to its end."""
        try:
            return assemble(source, list(self._tiling(source)))
        except InputError as error:
            return error

    def discard_batches(self) -> None:
        """Free the disk that the sources staged so far take."""
        needed = self._unclaimed[0].batches if self._unclaimed else []
        for batch in self._spooled:
            if batch not in needed:
                batch.discard()
        self._spooled = list(needed)

    def _tiling(self, source: Source) -> Iterator[ReadPart]:
        """The parts that tile the file. One that guessed its start wrongly is read again."""
        end: int | None = None
        for _ in self._plans.pop(source):
            read = self._next_part()
            if read.part.stretch is not None and not read.part.is_start_known:
                if end is None or end >= read.part.stretch.stop:
                    continue
                if read.result.start != end:
                    read = self._read_again(read.part, range(end, read.part.stretch.stop))
            yield read
            end = None if read.result.harvest.failure else read.result.end

    def _job(self, its_parts: list[Part]) -> Job:
        return Job(next(self._job_numbers), its_parts, self._folder)

    def _start_more(self) -> None:
        for job in islice(self._unstarted, JOBS_IN_FLIGHT - len(self._started)):
            self._started.append((job, self._submit(job)))

    def _next_part(self) -> ReadPart:
        if not self._unclaimed:
            job, result = self._started.popleft()
            self._start_more()
            self._unclaimed += self._received(job, result)
            self._advance(sum(part.size for part in job.parts))
        return self._unclaimed.popleft()

    def _read_again(self, part: Part, stretch: range) -> ReadPart:
        job = self._job([part._replace(stretch=stretch, is_start_known=True)])
        return self._received(job, lambda: run_job(job))[0]

    def _received(self, job: Job, wait: Callable[[], JobResult]) -> list[ReadPart]:
        with staging_faults_explained():
            result = wait()
            for number, batch in enumerate(result.batches):
                batch.spool(self._folder / f"{job.number}-{number}")
        self._spooled += result.batches
        return [
            ReadPart(*pair, result.batches) for pair in zip(job.parts, result.parts, strict=True)
        ]


@contextmanager
def staging_faults_explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else error
        raise GdSqlError(
            f"Cannot stage rows in {tempfile.gettempdir()}: {cause}. "
            "Free some space, or set TMPDIR to another folder."
        ) from None
