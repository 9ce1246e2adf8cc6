"""Reading sources into batches on disk. A run is checked to its end before any row is loaded."""

import hashlib
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import count
from pathlib import Path
from typing import NamedTuple

from gd_sql.errors import InputError, NotARunError
from gd_sql.ingest.formats.discovery import Source, missing_simulations
from gd_sql.ingest.formats.document import Layout
from gd_sql.ingest.formats.files import is_gzip, line_at
from gd_sql.ingest.formats.header import Header
from gd_sql.ingest.formats.limits import BadSimulation, Foreign, Unreadable
from gd_sql.ingest.formats.parts import (
    PART_BYTES,
    Job,
    JobResult,
    Part,
    PartResult,
    plan_parts,
    run_job,
    spool,
)
from gd_sql.ingest.formats.records import Marks
from gd_sql.ingest.identity import TRANSCRIPT

_USUAL_GZIP_RATIO = 10
_FORMATS = {Layout.TAU1: "tau1", Layout.SIMULATION: "simulation"}

Batches = list[tuple[str, Path]]


class Measured(NamedTuple):
    """A source as it was before reading."""

    source: Source
    sizes: list[int]
    stamp: str


@dataclass(eq=False)
class StagedRun:
    path: Path
    stamp: str
    size: int
    format: str = "tau2"
    sha256: str = ""
    header: Header = field(default_factory=Header)
    marks: "array[int]" = field(default_factory=lambda: array("q"))
    # The first staged key and the number of simulations of each part, in order.
    spans: list[tuple[int, int]] = field(default_factory=list)
    batches: dict[Path, str] = field(default_factory=dict)

    @property
    def simulations(self) -> int:
        return len(self.marks) // len(Marks._fields)


class Stager:
    """Stages sources in `folder`. `run_jobs` reads, and `advance` is told of bytes read."""

    def __init__(
        self,
        folder: Path,
        run_jobs: Callable[[list[Job]], Iterable[JobResult]],
        advance: Callable[[int], None],
    ) -> None:
        self._folder = folder
        self._run_jobs = run_jobs
        self._advance = advance
        self._job_numbers = count()

    def stage(self, sources: list[Measured]) -> Iterator[StagedRun | InputError]:
        plans = [plan_parts(measured.source, measured.sizes) for measured in sources]
        jobs = list(self._jobs(part for plan in plans for part in plan))
        results = self._read(jobs, self._run_jobs(jobs))
        for measured, plan in zip(sources, plans, strict=True):
            read = [(part, *next(results)) for part in plan]
            try:
                yield self._assemble(measured, read)
            except InputError as error:
                yield error
        next(results, None)  # Lets the executor shut down.

    def _jobs(self, parts: Iterable[Part]) -> Iterator[Job]:
        """Small files share a job, since each batch has a fixed cost."""
        group: list[Part] = []
        size = 0
        for part in parts:
            group.append(part)
            size += part.size * (_USUAL_GZIP_RATIO if is_gzip(part.path) else 1)
            if size >= PART_BYTES:
                yield Job(next(self._job_numbers), group, self._folder)
                group, size = [], 0
        if group:
            yield Job(next(self._job_numbers), group, self._folder)

    def _read(
        self, jobs: list[Job], results: Iterable[JobResult]
    ) -> Iterator[tuple[PartResult, Batches]]:
        for job, result in zip(jobs, results, strict=True):
            batches = [
                (table, batch)
                if isinstance(batch, Path)
                else (table, spool(self._folder / f"{job.number}-{index}", batch))
                for index, (table, batch) in enumerate(result.batches)
            ]
            self._advance(sum(part.size for part in job.parts))
            yield from ((part, batches) for part in result.parts)

    def _verified(
        self, read: list[tuple[Part, PartResult, Batches]]
    ) -> Iterator[tuple[Part, PartResult, Batches]]:
        """The parts that tile the file. One that guessed its start wrongly is read again."""
        end: int | None = None
        for part, result, batches in read:
            if not part.is_start_known:
                if end is None or end >= part.stop:
                    continue
                if result.start != end:
                    exact = replace(part, size=0, start=end, is_start_known=True)
                    job = Job(next(self._job_numbers), [exact], self._folder)
                    result, batches = next(self._read([job], [run_job(job)]))
            yield part, result, batches
            end = result.end

    def _assemble(
        self, measured: Measured, read: list[tuple[Part, PartResult, Batches]]
    ) -> StagedRun:
        source = measured.source
        if source.measure()[1] != measured.stamp:
            raise InputError(source.path, "it changed while it was being read. Try again")
        run = StagedRun(source.path, measured.stamp, sum(measured.sizes))
        digests = []
        holders: dict[int, Path] = {}
        for part, result, batches in self._verified(read):
            run.marks += result.marks
            if source.members and result.marks and not result.failure:
                first = holders.setdefault(result.marks[TRANSCRIPT], part.path)
                if first != part.path:
                    raise InputError(part.path, f"it holds the same simulation as {first.name}")
            if result.failure:
                raise _explained(result.failure, part.path, run.simulations)
            if result.header:
                run.header.update(result.header)
            run.spans.append((result.first_key, len(result.marks) // len(Marks._fields)))
            run.batches.update((path, table) for table, path in batches)
            digests.append(result.sha256)
        layout = read[0][1].layout
        if source.members is not None:
            run.format = "tau2_directory"
            run.sha256 = hashlib.sha256("".join(digests).encode()).hexdigest()
        elif layout is Layout.HEADER_ONLY and run.header.index:
            raise InputError(source.path, missing_simulations(run.header.index).cause)
        else:
            run.format = _FORMATS.get(layout or Layout.RESULTS, run.format)
            run.sha256 = digests[0]
        return run


def _explained(failure: Unreadable, path: Path, simulations_before: int) -> InputError:
    if isinstance(failure, Foreign):
        return NotARunError(path, failure.cause)
    place = []
    if failure.offset is not None:
        with suppress(Unreadable):
            place.append(f"line {line_at(path, failure.offset)}")
        place.append(f"byte {failure.offset}")
    if isinstance(failure, BadSimulation):
        place.insert(0, f"simulation {simulations_before + 1}")
    return InputError(path, f"{', '.join(place)}: {failure.cause}" if place else failure.cause)
