"""Putting the parts that were read together into runs, or saying why they make none."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gd_sql.errors import InputError, NotARunError
from gd_sql.ingest import limits
from gd_sql.ingest.digests import joined_xxh128
from gd_sql.ingest.directories import missing_simulations
from gd_sql.ingest.limits import BadSimulation, Foreign, Unreadable
from gd_sql.ingest.parts import Part, PartResult
from gd_sql.ingest.reading.document import Layout, Shape
from gd_sql.ingest.reading.files import line_at
from gd_sql.ingest.rows.batches import Batch
from gd_sql.ingest.rows.harvest import Harvest, Piece, RunKey
from gd_sql.ingest.rows.header import RunHeader
from gd_sql.ingest.sources import Source
from gd_sql.store.fingerprints import stable_hash


class ReadPart(NamedTuple):
    part: Part
    result: PartResult
    batches: list[Batch]


@dataclass(eq=False)
class StagedRun:
    """A run whose rows wait in `batches`. Its `path` is a folder if its `sources` were joined."""

    path: Path
    format: str
    content: Piece
    batches: list[Batch]
    sources: list[Source] = field(default_factory=list)
    digest: str = ""
    joins_folder: bool = False
    # What tells it from the other runs at its path, if there are any.
    distinction: tuple[str, ...] | None = None

    @cached_property
    def header_hash(self) -> int:
        header = self.content.header
        tasks = [task[:-1] for _, task in sorted(header.tasks.items())]
        return stable_hash((sorted(header.facts.items()), tasks))

    @property
    def size(self) -> int:
        return sum(sum(source.sizes) for source in self.sources)


def assemble(source: Source, read: list[ReadPart]) -> list[StagedRun]:
    source.check_unchanged()
    harvests = [each.result.harvest for each in read]
    before = 0
    for each, harvest in zip(read, harvests, strict=True):
        if harvest.failure:
            path = each.part.paths[harvest.simulations if len(each.part.paths) > 1 else 0]
            raise explained(harvest.failure, path, before + harvest.simulations, source.encoding)
        before += harvest.simulations
    shape = next(each.result.shape for each in read if each.result.shape)
    if source.members is None and shape.layout is Layout.HEADER_ONLY and harvests[0].index:
        raise InputError(source.path, missing_simulations(harvests[0].index))

    batches = list(dict.fromkeys(batch for each in read for batch in each.batches))
    runs = runs_in(harvests, source.path, _format_name(shape, source), batches)
    digests = [digest for each in read for digest in each.result.digests]
    for run in runs:
        run.sources = [source]
        run.digest = digests[0] if source.members is None else joined_xxh128(digests)
        run.joins_folder = shape.format.joins_folder and shape.layout is Layout.RECORD
    if source.members:
        _check_distinct(runs[0].content, source.members)
    return runs


def runs_in(
    harvests: list[Harvest], path: Path, format_name: str, batches: list[Batch]
) -> list[StagedRun]:
    header = RunHeader()
    pieces: dict[RunKey, Piece] = {}
    for harvest in harvests:
        header.update(harvest.header)
        for key, piece in harvest.pieces.items():
            if (first := pieces.setdefault(key, piece)) is not piece:
                first.extend(piece)
    runs = [StagedRun(path, format_name, piece, batches) for piece in pieces.values() or [Piece()]]
    for run in runs:
        # The header's policy is the run's. A simulation's own only stands in for it.
        stated_policy = {k: v for k, v in header.facts.items() if k == "policy"}
        run.content.header.update(header)
        run.content.header.facts |= stated_policy
        _check_comparisons(run)
    return _distinguished(runs)


def joined_by_folder(runs: Iterable[StagedRun]) -> list[StagedRun]:
    """Records that lie one to a file make one run for each folder, domain and model."""
    groups: dict[object, list[StagedRun]] = {}
    for run in runs:
        key = (run.path.parent, run.format, *_run_key(run)) if run.joins_folder else run
        groups.setdefault(key, []).append(run)
    joined = [_joined(group) if group[0].joins_folder else group[0] for group in groups.values()]
    by_folder: dict[Path, list[StagedRun]] = {}
    for run in joined:
        if run.joins_folder:
            by_folder.setdefault(run.path, []).append(run)
    for neighbours in by_folder.values():
        _distinguished(neighbours)
    return joined


def explained(
    failure: Unreadable, path: str, simulations_before: int, encoding: str | None = None
) -> InputError:
    if isinstance(failure, Foreign):
        return NotARunError(Path(path), failure.cause)
    place = [f"simulation {simulations_before + 1}"] if isinstance(failure, BadSimulation) else []
    if failure.offset is not None:
        with suppress(Unreadable):
            place.append(f"line {line_at(path, encoding, failure.offset)}")
        place += [] if encoding else [f"byte {failure.offset}"]
    return InputError(
        Path(path), f"{', '.join(place)}: {failure.cause}" if place else failure.cause
    )


def _joined(group: list[StagedRun]) -> StagedRun:
    group.sort(key=lambda run: run.path.name)
    content = Piece()
    for run in group:
        content.extend(run.content)
    return StagedRun(
        group[0].path.parent,
        group[0].format,
        content,
        batches=list(dict.fromkeys(batch for run in group for batch in run.batches)),
        sources=[run.sources[0] for run in group],
        digest=joined_xxh128([run.digest for run in group]),
        joins_folder=True,
    )


def _run_key(run: StagedRun) -> RunKey:
    return run.content.header.facts.get("domain"), run.content.header.facts.get("agent_model")


def _distinguished(runs: list[StagedRun]) -> list[StagedRun]:
    if len(runs) > 1:
        varies = [len(set(values)) > 1 for values in zip(*map(_run_key, runs), strict=True)]
        for run in runs:
            run.distinction = tuple(
                v for v, keep in zip(_run_key(run), varies, strict=True) if keep and v
            )
    return runs


def _format_name(shape: Shape, source: Source) -> str:
    if source.members is not None:
        return f"{shape.format_name}_directory"
    return (shape.layout is Layout.RECORD and shape.format.name_alone) or shape.format_name


def _check_distinct(content: Piece, members: tuple[str, ...]) -> None:
    holders: dict[int, str] = {}
    for transcript, member in zip(content.column("transcript_hash"), members, strict=False):
        if (first := holders.setdefault(transcript, member)) != member:
            raise InputError(Path(member), f"it holds the same simulation as {Path(first).name}")


def _check_comparisons(run: StagedRun) -> None:
    for task_id, calls, gold in run.content.loops:
        if gold is None:
            task = run.content.header.tasks.get(task_id or "")
            gold = Counter(task.gold.get("tool", ()) if task else ())
        for tool, due in gold.items():
            if due * calls[tool] > limits.MAX_COMPARISONS:
                raise InputError(
                    run.path,
                    f"a conversation of task {task_id} has {calls[tool]:,} calls and {due:,} gold "
                    f"actions of {tool}. The limit on their product is {limits.MAX_COMPARISONS:,}",
                )
