"""Telling whether a staged run is new, a copy, or a later state of a run in the warehouse."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import xxhash
from duckdb import DuckDBPyConnection

from gd_sql.ingestion.outcomes import Status
from gd_sql.ingestion.staging import StagedRun
from gd_sql.readers.records import Marks
from gd_sql.readers.values import stable_hash

_ID, _TRANSCRIPT, _CONTENT, _HAS_TRANSCRIPT = range(len(Marks._fields))


@dataclass(eq=False)
class KnownRun:
    """A run in the warehouse, or on its way in. `staged` is set if its rows are to be loaded."""

    run_id: str
    path: Path
    sha256: str
    header_hash: int
    has_timestamp: bool
    marks: "array[int]" = field(default_factory=lambda: array("q"))
    task_gold: dict[str, int | None] = field(default_factory=dict)
    staged: StagedRun | None = None
    is_stored: bool = False

    def column(self, mark: int) -> Sequence[int]:
        return self.marks[mark :: len(Marks._fields)]

    def conversations(self, mark: int) -> Counter[int]:
        """Leaves out simulations that never began, since a resumed run drops and redoes those."""
        pairs = zip(self.column(mark), self.column(_HAS_TRANSCRIPT), strict=True)
        return Counter(value for value, began in pairs if began) or Counter(self.column(mark))

    def is_within(self, other: "KnownRun", mark: int) -> bool:
        return bool(self.marks) and self.conversations(mark) <= Counter(other.column(mark))


def _header_hash(run: dict[str, Any]) -> int:
    # A run may be resumed with more trials.
    return stable_hash(sorted(item for item in run.items() if item[0] != "num_trials"))


def _relation(new: KnownRun, old: KnownRun) -> Status | None:
    """What `new` is to `old`, or None if they are two runs."""
    has_same_header = new.header_hash == old.header_hash
    if new.path == old.path:
        if new.sha256 == old.sha256:
            return "unchanged"
        shares_talk = not old.conversations(_TRANSCRIPT).keys().isdisjoint(new.column(_TRANSCRIPT))
        shares_ids = not old.marks or not set(old.column(_ID)).isdisjoint(new.column(_ID))
        is_same = shares_talk or (
            has_same_header and shares_ids and (old.has_timestamp or not old.marks)
        )
        return "replaced" if is_same else None
    if not has_same_header:
        return None
    has_same_gold = all(
        old.task_gold.get(task, gold) == gold for task, gold in new.task_gold.items()
    )
    has_moved = not old.path.exists()
    if has_same_gold and Counter(new.column(_CONTENT)) == Counter(old.column(_CONTENT)):
        return "moved" if has_moved else "copy"
    if has_same_gold and old.is_within(new, _CONTENT) and not new.is_within(old, _CONTENT):
        return "replaced"
    if has_same_gold and new.is_within(old, _CONTENT):
        return "replaced" if len(new.marks) > len(old.marks) else "copy"
    # While the original is still there, a regraded copy is a second run to compare with it.
    return "replaced" if has_moved and old.is_within(new, _TRANSCRIPT) else None


class RunIndex:
    """The runs that the staged ones could be related to, updated as each is placed."""

    def __init__(self, connection: DuckDBPyConnection, staged: list[StagedRun]) -> None:
        self._by_clue: defaultdict[object, dict[KnownRun, None]] = defaultdict(dict)
        self._ids = {
            run_id for (run_id,) in connection.execute("select run_id from runs").fetchall()
        }
        for run in _stored_relatives(connection, staged) if self._ids else ():
            self._remember(run)
        self._has_relatives = bool(self._by_clue) or len(staged) > 1

    def place(self, staged: StagedRun) -> tuple[Status, KnownRun]:
        new = KnownRun(
            self._fresh_id(staged),
            staged.path,
            staged.sha256,
            _header_hash(staged.header.run),
            "created_at" in staged.header.run,
            staged.marks,
            {task_id: task.gold_hash for task_id, task in staged.header.tasks.items()},
            staged,
        )
        clues = self._clues(new) if self._has_relatives else []
        relatives = {run: None for clue in clues for run in self._by_clue.get(clue, ())}
        for old in sorted(relatives, key=lambda run: run.path != new.path):
            status = _relation(new, old)
            if status == "replaced":
                vars(old).update(vars(new), run_id=old.run_id, is_stored=old.is_stored)
                self._remember(old)
            elif status == "moved":
                old.path, old.sha256 = new.path, new.sha256
            if status:
                return status, old
        self._ids.add(new.run_id)
        if self._has_relatives:
            self._remember(new)
        return "added", new

    def _fresh_id(self, staged: StagedRun) -> str:
        # The letter keeps spreadsheets from taking an id for a number.
        digest = xxhash.xxh3_64(staged.marks.tobytes(), seed=_header_hash(staged.header.run))
        while (run_id := f"r{digest.hexdigest()[:11]}") in self._ids:
            digest.update(b"+")
        return run_id

    def _clues(self, run: KnownRun) -> list[object]:
        return [run.path, *(run.column(_TRANSCRIPT) or [run.header_hash])]

    def _remember(self, run: KnownRun) -> None:
        for clue in self._clues(run):
            self._by_clue[clue][run] = None


def _stored_relatives(connection: DuckDBPyConnection, staged: list[StagedRun]) -> list[KnownRun]:
    """The stored runs that are empty, or share a path or a conversation with a staged one."""
    hashes = [h for run in staged for h in run.marks[_TRANSCRIPT :: len(Marks._fields)]]
    connection.register(
        "staged_hashes", pa.table({"transcript_hash": pa.array(hashes, pa.int64())})
    )
    rows = connection.execute(
        """
        select run_id, source_path, source_sha256, header_hash, created_at is not null
        from runs
        where simulations = 0 or source_path in (select unnest(?::varchar[])) or run_id in (
            select run_id from simulations semi join staged_hashes using (transcript_hash)
        )
        order by first_key
        """,
        [[str(run.path) for run in staged]],
    ).fetchall()
    runs = {
        run_id: KnownRun(run_id, Path(path), sha256, header_hash, has_timestamp, is_stored=True)
        for run_id, path, sha256, header_hash, has_timestamp in rows
    }
    if not runs:
        return []
    chosen = "where run_id in (select unnest(?::varchar[]))"
    for run_id, simulation_id, *marks in connection.execute(
        "select run_id, simulation_id, transcript_hash, content_hash, has_transcript "
        f"from simulations {chosen}",
        [list(runs)],
    ).fetchall():
        runs[run_id].marks.extend(Marks(stable_hash(simulation_id), *marks))
    for run_id, task_id, gold_hash in connection.execute(
        f"select run_id, task_id, gold_hash from tasks {chosen}", [list(runs)]
    ).fetchall():
        runs[run_id].task_gold[task_id] = gold_hash
    return list(runs.values())
