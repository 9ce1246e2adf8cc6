"""What a reader tells of the simulations whose rows it has put in batches."""

from array import array
from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from gd_sql.ingest.limits import Unreadable
from gd_sql.ingest.rows.header import RunHeader

RunKey = tuple[str | None, str | None]
"""The domain and the agent model that a record states."""


class Marks(NamedTuple):
    """What is remembered of each simulation while its rows wait."""

    staged_key: int
    transcript_hash: int
    content_hash: int
    grading_hash: int
    has_transcript: bool


class LongLoop(NamedTuple):
    """A conversation with enough calls to pass the limit on comparisons. Counts are by tool."""

    task_id: str | None
    calls: Counter[str]
    gold: Counter[str] | None


@dataclass(slots=True)
class Piece:
    """Simulations of one run, in order."""

    header: RunHeader = field(default_factory=RunHeader)
    marks: "array[int]" = field(default_factory=lambda: array("q"))
    loops: list[LongLoop] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.marks) // len(Marks._fields)

    def column(self, mark: str) -> "array[int]":
        return self.marks[Marks._fields.index(mark) :: len(Marks._fields)]

    def extend(self, later: "Piece") -> None:
        self.header.update(later.header)
        self.marks += later.marks
        self.loops += later.loops


@dataclass(slots=True)
class Harvest:
    """What was read from one place, up to its first fault. `header` holds for all its pieces."""

    pieces: dict[RunKey, Piece] = field(default_factory=dict)
    header: RunHeader = field(default_factory=RunHeader)
    index: list[str] = field(default_factory=list)
    failure: Unreadable | None = None

    @property
    def simulations(self) -> int:
        return sum(map(len, self.pieces.values()))
