"""Reading in parts: the unit of work that runs in this process, in a worker or on a cluster."""

import gc
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypeVar

from gd_sql.ingest.digests import file_xxh128, xxh128
from gd_sql.ingest.formats.model import Entry, Header
from gd_sql.ingest.limits import Unreadable
from gd_sql.ingest.reading import files
from gd_sql.ingest.reading.document import Layout, Shape
from gd_sql.ingest.reading.names import container_format, is_gzip
from gd_sql.ingest.reading.stretch import Stretch
from gd_sql.ingest.rows.batches import Batch
from gd_sql.ingest.rows.collecting import Collector
from gd_sql.ingest.rows.harvest import Harvest
from gd_sql.ingest.sources import Source

T = TypeVar("T")

PART_BYTES = 8 * 2**20
_USUAL_PACKING_RATIO = 10


class Part(NamedTuple):
    """Whole files, or with a `stretch` the simulations that start in it. `size` is for progress."""

    paths: tuple[str, ...]
    size: int
    encoding: str | None = None
    shape: Shape | None = None
    stretch: range | None = None
    is_start_known: bool = True
    is_only_hashed: bool = False


@dataclass(slots=True)
class PartResult:
    """`start` and `end` are where reading really began and left off. `end` is None at the end."""

    harvest: Harvest = field(default_factory=Harvest)
    shape: Shape | None = None
    start: int | None = None
    end: int | None = None
    digests: list[str] = field(default_factory=list)


class Job(NamedTuple):
    """Parts to read in one go. Batches go to files in `spool`, or come back in memory."""

    number: int
    parts: list[Part]
    spool: Path | None


class JobResult(NamedTuple):
    parts: list[PartResult]
    batches: list[Batch]


def weight(path: str, size: int) -> int:
    """About how many bytes there are to parse."""
    return size * (_USUAL_PACKING_RATIO if is_gzip(path) or container_format(path) else 1)


def plan_parts(source: Source) -> list[Part]:
    """Cut a source into parts that can be read at the same time."""
    path, size = str(source.path), source.sizes[0]
    whole = Part((path,), size, source.encoding)
    if source.members is None and (size <= PART_BYTES or is_gzip(path) or source.encoding):
        return [whole]
    head = Stretch(path, source.encoding)
    try:
        shape = head.recognise()
    except Unreadable:  # Reading the part meets the same fault, and reports it.
        return [whole]
    if source.members is not None:
        return [whole, *_member_parts(source, shape._replace(layout=Layout.RECORD))]
    if shape.layout not in (Layout.LIST, Layout.LINES, Layout.ENVELOPE):
        return [whole]
    cuts = range((head.end or 0) + PART_BYTES, size, PART_BYTES)
    return [Part((path,), 0, is_only_hashed=True)] + [
        Part((path,), min(stop, size) - at, None, shape if at else None, range(at, stop), not at)
        for at, stop in zip([0, *cuts], [*cuts, sys.maxsize], strict=True)
    ]


def _member_parts(source: Source, shape: Shape) -> Iterator[Part]:
    members = list(zip(source.members or (), source.sizes[1:], strict=True))
    for group in filled(members, [weight(*member) for member in members], PART_BYTES):
        paths, sizes = zip(*group, strict=True)
        yield Part(paths, sum(sizes), source.encoding, shape)


def filled(items: Iterable[T], weights: Iterable[int], full: int) -> Iterator[list[T]]:
    """The items in order, in groups that each end once their weight reaches `full`."""
    group: list[T] = []
    total = 0
    for item, item_weight in zip(items, weights, strict=True):
        group.append(item)
        if (total := total + item_weight) >= full:
            yield group
            group, total = [], 0
    if group:
        yield group


def run_job(job: Job) -> JobResult:
    collector = Collector(job.number, job.spool)
    results = [PartResult() for _ in job.parts]
    with gc_paused():
        for part, result in zip(job.parts, results, strict=True):
            collector.collect(_read(part, result, collector), result.harvest)
        return JobResult(results, collector.finish())


@contextmanager
def gc_paused() -> Iterator[None]:
    """Rows are many and form no cycles, so collecting garbage among them only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _read(part: Part, result: PartResult, collector: Collector) -> Iterator[Entry | Header]:
    for path in part.paths:
        stretch, content = Stretch(path, part.encoding, part.shape), None
        if part.stretch is not None:
            stretch.start, stretch.stop = part.stretch.start, part.stretch.stop
            stretch.is_start_known = part.is_start_known
        else:
            content = _hash(path, part, result)
        try:
            if not part.is_only_hashed:
                yield from stretch.read(content, collector.note_bytes)
        finally:
            result.shape, result.start, result.end = stretch.shape, stretch.start, stretch.end


def _hash(path: str, part: Part, result: PartResult) -> bytes | None:
    """Note the file's digest. A small plain file's content is returned, to be read only once."""
    with files.faults_explained():
        if part.is_only_hashed or part.size > 2 * PART_BYTES:
            result.digests.append(file_xxh128(path))
            return None
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 - a Path costs more than a read
            content = file.readall()
    result.digests.append(xxh128(content))
    return None if is_gzip(path) or part.encoding else content
