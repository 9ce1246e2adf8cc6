"""Deciding which run of the warehouse each staged file belongs to."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import xxhash
from duckdb import DuckDBPyConnection

from gd_sql.ingest.formats.records import Marks
from gd_sql.ingest.formats.values import stable_hash
from gd_sql.ingest.identity import TRANSCRIPT, Fingerprint, Relation, header_hash, relation
from gd_sql.ingest.outcomes import Status
from gd_sql.ingest.staging import StagedRun
from gd_sql.store.runs import CHOSEN


@dataclass(eq=False)
class KnownRun:
    """A run in the warehouse, or on its way in, and what is to become of it."""

    run_id: str
    fingerprint: Fingerprint
    stored_simulations: int | None = None
    to_load: StagedRun | None = None
    moved_to: StagedRun | None = None
    absorbed_by: "KnownRun | None" = None

    @property
    def survivor(self) -> "KnownRun":
        return self.absorbed_by.survivor if self.absorbed_by else self

    def status_of(self, file: StagedRun) -> Status:
        if file is self.to_load:
            return "added" if self.stored_simulations is None else "replaced"
        if file is self.moved_to:
            return "moved"
        return "unchanged" if file.path == self.fingerprint.path else "copy"


class RunIndex:
    """The runs that the staged files could be related to, updated as each file is placed."""

    def __init__(self, connection: DuckDBPyConnection, staged: list[StagedRun]) -> None:
        self._ids = {row[0] for row in connection.execute("select run_id from runs").fetchall()}
        self.runs = _stored_relatives(connection, staged) if self._ids else []
        # A lone file needs no index, which for a large run would take much memory.
        self._is_needed = bool(self.runs) or len(staged) > 1
        self._by_clue: defaultdict[object, list[KnownRun]] = defaultdict(list)
        for run in self.runs:
            self._remember(run)

    def place(self, staged: StagedRun) -> KnownRun:
        new = _fingerprint(staged)
        relatives = {run: None for c in self._clues(new) for run in self._by_clue.get(c, ())}
        home, superseded = None, []
        for old in sorted(relatives, key=lambda run: run.fingerprint.path != new.path):
            found = None if old.absorbed_by else relation(new, old.fingerprint)
            if found is None:
                old.fingerprint.is_overwritten |= old.fingerprint.path == new.path
            elif found is Relation.SUPERSEDES:
                superseded.append(old)
            elif not superseded:
                if found is Relation.MOVED:
                    old.fingerprint, old.moved_to = new, staged
                return old
        # A file may hold several known runs, such as the shards that it merges. The first lives on,
        # unless it was only a loose part of this run.
        for old in superseded:
            if old.fingerprint.path == new.path or old.fingerprint.header_hash == new.header_hash:
                home = home or old
        if home is None:
            home = KnownRun(self._fresh_id(new), new)
            self.runs.append(home)
        home.fingerprint, home.to_load, home.moved_to = new, staged, None
        self._remember(home)
        for old in superseded:
            old.absorbed_by = None if old is home else home
        return home

    def _fresh_id(self, new: Fingerprint) -> str:
        digest = xxhash.xxh3_64(new.marks.tobytes(), seed=new.header_hash)
        # The letter keeps spreadsheets from taking an id for a number.
        while (run_id := f"r{digest.hexdigest()[:11]}") in self._ids:
            digest.update(b"+")
        self._ids.add(run_id)
        return run_id

    def _clues(self, run: Fingerprint) -> list[object]:
        return [run.path, run.sha256, *run.column(TRANSCRIPT)] if self._is_needed else []

    def _remember(self, run: KnownRun) -> None:
        for clue in self._clues(run.fingerprint):
            self._by_clue[clue].append(run)


def _fingerprint(staged: StagedRun) -> Fingerprint:
    return Fingerprint(
        staged.path,
        staged.sha256,
        header_hash(staged.header.run),
        "created_at" in staged.header.run,
        marks=staged.marks,
        task_gold={task_id: task.gold_hash for task_id, task in staged.header.tasks.items()},
    )


def _stored_relatives(connection: DuckDBPyConnection, staged: list[StagedRun]) -> list[KnownRun]:
    """The stored runs that are empty, or share a path or a conversation with a staged file."""
    hashes = [h for run in staged for h in run.marks[TRANSCRIPT :: len(Marks._fields)]]
    connection.register("staged", pa.table({"transcript_hash": pa.array(hashes, pa.int64())}))
    rows = connection.execute(
        """
        select
            run_id, simulations, source_path, source_sha256, header_hash, created_at is not null,
            (run_id, source_path) not in (select (run_id, path) from run_sources)
        from runs
        where simulations = 0 or source_path in (select unnest(?::varchar[])) or run_id in (
            select run_id from simulations semi join staged using (transcript_hash)
        )
        order by first_key
        """,
        [[str(run.path) for run in staged]],
    ).fetchall()
    if not rows:
        return []
    prints = {run_id: Fingerprint(Path(path), *rest) for run_id, _, path, *rest in rows}
    for run_id, simulation_id, *marks in connection.execute(
        "select run_id, simulation_id, transcript_hash, content_hash, has_transcript "
        f"from simulations where {CHOSEN}",
        [list(prints)],
    ).fetchall():
        prints[run_id].marks.extend(Marks(stable_hash(simulation_id), *marks))
    for run_id, task_id, gold_hash in connection.execute(
        f"select run_id, task_id, gold_hash from tasks where {CHOSEN}", [list(prints)]
    ).fetchall():
        prints[run_id].task_gold[task_id] = gold_hash
    return [KnownRun(run_id, prints[run_id], simulations) for run_id, simulations, *_ in rows]
