"""Reading in parts: the unit of work that runs in this process, in a pool or on a cluster."""

import gc
import sys
from array import array
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, field
from pathlib import Path

from gd_sql.ingest.formats import files
from gd_sql.ingest.formats.batches import BatchBuilder
from gd_sql.ingest.formats.discovery import Source
from gd_sql.ingest.formats.document import Document, Layout
from gd_sql.ingest.formats.header import Header
from gd_sql.ingest.formats.json_stream import JsonStream
from gd_sql.ingest.formats.limits import Unreadable

PART_BYTES = 8 * 2**20
_KEYS_PER_JOB = 2**32


@dataclass(frozen=True, slots=True)
class Part:
    """A file, or the simulations that start in a stretch of it."""

    path: Path
    size: int
    layout: Layout | None = None
    start: int = 0
    stop: int = sys.maxsize
    is_start_known: bool = True


@dataclass(slots=True)
class PartResult:
    """`start` and `end` are where reading really began and left off. `end` is None at the end."""

    first_key: int
    marks: "array[int]" = field(default_factory=lambda: array("q"))
    start: int | None = None
    end: int | None = None
    layout: Layout | None = None
    header: Header | None = None
    sha256: str = ""
    failure: Unreadable | None = None


@dataclass(frozen=True)
class Job:
    """Parts to read in one go. Batches go to files in `spool`, or come back as bytes."""

    number: int
    parts: list[Part]
    spool: Path | None


@dataclass
class JobResult:
    parts: list[PartResult] = field(default_factory=list)
    batches: list[tuple[str, Path | bytes]] = field(default_factory=list)


def plan_parts(source: Source, sizes: list[int]) -> list[Part]:
    """Cut a source into parts that can be read at the same time."""
    path, size = source.path, sizes[0]
    if source.members is not None:
        members = zip(source.members, sizes[1:], strict=True)
        return [Part(path, size), *(Part(*member, Layout.SIMULATION) for member in members)]
    if files.is_gzip(path) or size <= PART_BYTES:
        return [Part(path, size)]
    try:
        with files.open_json(path) as file:
            stream = JsonStream(file, stop=0)
            layout = Document(stream).layout
    except Unreadable:  # Reading the part meets the same fault, and reports it.
        return [Part(path, size)]
    if layout in (Layout.SIMULATION, Layout.HEADER_ONLY):
        return [Part(path, size)]
    cuts = range(stream.offset + PART_BYTES, size, PART_BYTES)
    stops = [*cuts, sys.maxsize]
    return [
        Part(path, min(stop, size) - start, layout if start else None, start, stop, not start)
        for start, stop in zip([0, *cuts], stops, strict=True)
    ]


def run_job(job: Job) -> JobResult:
    result = JobResult()
    builder = BatchBuilder(job.number * _KEYS_PER_JOB)

    def flush() -> None:
        for table, buffer in builder.drain().items():
            name = f"{job.number}-{len(result.batches)}"
            stored = buffer.to_pybytes() if job.spool is None else spool(job.spool / name, buffer)
            result.batches.append((table, stored))

    with _collector_paused():
        result.parts = [_read_part(part, builder, flush) for part in job.parts]
        flush()
    return result


def spool(path: Path, batch: bytes) -> Path:
    path.write_bytes(batch)
    return path


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Rows are many and form no cycles, so collecting while they are built only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read_part(part: Part, builder: BatchBuilder, flush: Callable[[], None]) -> PartResult:
    result = PartResult(builder.next_key)
    try:
        for _ in _read_simulations(part, builder, result):
            flush()
    except Unreadable as failure:
        result.failure = copy(failure)  # Without its traceback, which would keep the buffer alive.
    return result


def _read_simulations(part: Part, builder: BatchBuilder, result: PartResult) -> Iterator[None]:
    """Fill `result`. Yields when rows have piled up, since a gzip cannot be cut into parts."""
    with files.open_json(part.path) as file:
        # Knowing where a small file ends spares it a large buffer.
        is_sized = part.start == 0 and part.stop == sys.maxsize and not files.is_gzip(part.path)
        stream = JsonStream(file, part.start, part.size + 1 if is_sized else part.stop)
        if not part.is_start_known and not stream.skip_to_likely_simulation():
            return
        result.start = flushed_at = stream.offset if part.start else 0
        document = Document(stream, part.layout)
        result.layout = document.layout
        for records, marks in document.simulations():
            builder.add(records)
            result.marks.extend(marks)
            if stream.offset - flushed_at > 2 * PART_BYTES:
                flushed_at = stream.offset
                yield
        result.end = None if document.is_finished else stream.offset
        result.header = document.header if document.header != Header() else None
        if part.start == 0:
            result.sha256 = files.sha256(part.path)
