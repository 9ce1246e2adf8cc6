"""Telling from their content whether two files hold the same run. docs/inputs.md has the rules."""

from array import array
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path
from typing import Any

from gd_sql.ingest.formats.records import Marks
from gd_sql.ingest.formats.values import stable_hash

ID, TRANSCRIPT, CONTENT, _HAS_TRANSCRIPT = range(len(Marks._fields))


class Relation(Enum):
    """What a file is to a known run."""

    SAME_FILE = auto()
    MOVED = auto()
    CONTAINED = auto()
    SUPERSEDES = auto()


def header_hash(run: dict[str, Any]) -> int:
    # A run may be resumed with more trials.
    return stable_hash(sorted(item for item in run.items() if item[0] != "num_trials"))


_NO_HEADER = header_hash({})


@dataclass
class Fingerprint:
    path: Path
    sha256: str
    header_hash: int
    has_timestamp: bool
    is_overwritten: bool = False
    marks: "array[int]" = field(default_factory=lambda: array("q"))
    task_gold: dict[str, int | None] = field(default_factory=dict)
    _tallies: dict[tuple[int, bool], Counter[int]] = field(default_factory=dict)

    def column(self, mark: int) -> Sequence[int]:
        return self.marks[mark :: len(Marks._fields)]

    def tally(self, mark: int, *, began_only: bool = False) -> Counter[int]:
        """Kept, since one large run may be compared with thousands of small ones."""
        if (mark, began_only) not in self._tallies:
            pairs = zip(self.column(mark), self.column(_HAS_TRANSCRIPT), strict=True)
            values = (value for value, began in pairs if began or not began_only)
            self._tallies[mark, began_only] = Counter(values)
        return self._tallies[mark, began_only]

    def conversations(self, mark: int) -> Counter[int]:
        """Leaves out simulations that never began, since a resumed run drops and redoes those."""
        return self.tally(mark, began_only=True)

    def is_within(self, other: "Fingerprint", mark: int) -> bool:
        if self.header_hash not in (other.header_hash, _NO_HEADER):
            return False
        # Failures to start look alike in any run, so alone they count only with a timestamp.
        own = self.conversations(mark) or (self.tally(mark) if self.has_timestamp else Counter())
        return bool(own) and all(other.tally(mark)[value] >= n for value, n in own.items())


def relation(new: Fingerprint, old: Fingerprint) -> Relation | None:
    """None if they are two runs."""
    if new.path == old.path:
        if new.sha256 == old.sha256:
            return Relation.SAME_FILE
        return Relation.SUPERSEDES if _is_saved_again(new, old) else None
    is_gone = old.is_overwritten or not old.path.exists()
    same_gold = all(old.task_gold.get(task, gold) == gold for task, gold in new.task_gold.items())
    holds_old = same_gold and old.is_within(new, CONTENT)
    is_held = same_gold and new.is_within(old, CONTENT)
    if new.sha256 == old.sha256 or (holds_old and is_held and len(new.marks) == len(old.marks)):
        return Relation.MOVED if is_gone else Relation.CONTAINED
    if holds_old and (not is_held or len(new.marks) > len(old.marks)):
        return Relation.SUPERSEDES
    if is_held:
        return Relation.CONTAINED
    # While the original is still there, a regraded copy is a second run to compare with it.
    return Relation.SUPERSEDES if is_gone and old.is_within(new, TRANSCRIPT) else None


def _is_saved_again(new: Fingerprint, old: Fingerprint) -> bool:
    ours, theirs = new.conversations(TRANSCRIPT), old.conversations(TRANSCRIPT)
    if 2 * (ours & theirs).total() > min(ours.total(), theirs.total()):
        return True
    shares_ids = not old.marks or not set(old.column(ID)).isdisjoint(new.column(ID))
    return new.header_hash == old.header_hash and shares_ids and (old.has_timestamp or not theirs)
