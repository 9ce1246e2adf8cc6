"""Which run of the warehouse each staged run is: the three rules of docs/inputs.md."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import xxhash

from gd_sql.ingest.assembling import StagedRun
from gd_sql.ingest.identity import Fingerprint, Launch, staged_fingerprint
from gd_sql.ingest.outcomes import Status

_STATED = ("domain", "agent_model")


@dataclass(eq=False)
class KnownRun:
    """A run in the warehouse, or on its way in. `files` are its own that held it when last seen."""

    run_id: str
    fingerprint: Fingerprint
    files: list[str] = field(default_factory=list)
    stored_simulations: int | None = None

    @property
    def has_lost_its_file(self) -> bool:
        """Its file is gone, or now holds something else."""
        return not any(map(os.path.exists, self.files))


@dataclass(eq=False)
class Placement:
    """`is_loaded` says that the staged rows become the run's."""

    run: KnownRun
    status: Status
    is_loaded: bool = False
    has_same_bytes: bool = False
    keeps_its_turn: bool = True
    """Whether ingested_at stays, which decides the copy of a conversation that pools take."""


class Placer:
    def __init__(self, known: Iterable[KnownRun], staged: list[StagedRun]) -> None:
        self._ids: set[str] = set()
        self._by_clue: defaultdict[object, list[KnownRun]] = defaultdict(list)
        self._prints = {run: staged_fingerprint(run) for run in staged}
        self._placed: dict[StagedRun, Placement] = {}
        self._taken: set[KnownRun] = set()
        self._gone: dict[Launch, list[KnownRun]] = {}
        read = {str(source.path) for run in staged for source in run.sources}
        for run in known:
            # These files hold the run only if placing them shows that they still do.
            if not read.isdisjoint(run.files):
                run.files = []
            self._remember(run)

    def place(self) -> dict[StagedRun, Placement]:
        # A file at a stored run's own path is looked at before any other.
        own = [run for run in self._prints if self._by_clue.get(run.path)]
        for run in own:
            if (same := self._same_run(run)) and same.fingerprint.path == run.path:
                self._settle(run, same)
        # A file that equals another run is that run, unless that run is replaced meanwhile.
        while any([self._replace_at_path(run) for run in self._unplaced(own)]):  # noqa: C419
            pass
        for run in self._unplaced(self._prints):
            if same := self._same_run(run):
                self._settle(run, same)
        for run in self._unplaced(self._prints):
            if same := self._same_run(run):  # It may equal one that was added just now.
                self._settle(run, same)
            elif outgrown := self._outgrown_run(run):
                self._load(run, outgrown, "replaced")
            else:
                self._load(run, KnownRun(self._fresh_id(run), self._prints[run]), "added")
        return {run: self._placed[run] for run in self._prints}

    def _unplaced(self, runs: Iterable[StagedRun]) -> Iterable[StagedRun]:
        return (run for run in runs if run not in self._placed)

    def _same_run(self, staged: StagedRun) -> KnownRun | None:
        """Rule 1. The same bytes are the same run even if an older reader saw other rows."""
        new = self._prints[staged]
        found = []
        clues = (new.digest, new.size, new.content_sum)
        for run in (run for clue in clues for run in self._by_clue.get(clue, ())):
            old = run.fingerprint
            is_at_home = old.path == new.path
            # A domain may be mended in place, but one file's domains are different runs.
            fields = ("agent_model",) if is_at_home and staged.distinction is None else _STATED
            if new.launch.contradicts(old.launch, *fields) or (is_at_home and run in self._taken):
                continue
            if ((is_at_home or old.is_stale) and new.has_bytes_of(old)) or (
                # Failures to start look alike in any run, so alone they need the same launch.
                new.has_content_of(old) and (new.launch == old.launch or new.conversations)
            ):
                found.append(run)
        return min(found, key=lambda run: run.fingerprint.path != new.path, default=None)

    def _replace_at_path(self, staged: StagedRun) -> bool:
        """Rule 2, for a run at the file's own path."""
        if self._same_run(staged):
            return False
        new = self._prints[staged]
        for run in reversed(self._by_clue[new.path]):
            old = run.fingerprint
            if run in self._taken or old.path != new.path:
                continue
            if (
                new.launch == old.launch
                if new.launch.has_header
                else not new.launch.contradicts(old.launch, *_STATED)
                and new.holds_conversations_of(old)
            ):
                self._load(staged, run, "replaced")
                return True
        return False

    def _outgrown_run(self, staged: StagedRun) -> KnownRun | None:
        """Rule 2, for a run whose path is gone. Of several, the file replaces the largest."""
        new = self._prints[staged]
        if not new.launch.has_header:
            return None
        if new.launch not in self._gone:
            alike = self._by_clue.get(new.launch, ())
            gone = [run for run in alike if not os.path.exists(run.fingerprint.path)]  # noqa: PTH110
            self._gone[new.launch] = sorted(gone, key=lambda run: -run.fingerprint.simulations)
        for run in self._gone[new.launch]:
            if run not in self._taken and new.holds_graded_conversations_of(run.fingerprint):
                return run
        return None

    def _settle(self, staged: StagedRun, run: KnownRun) -> None:
        """The file is this run: its own file, its new place, or a copy."""
        new, old = self._prints[staged], run.fingerprint
        is_at_home = new.path == old.path
        if not is_at_home and (run in self._taken or not run.has_lost_its_file):
            self._placed[staged] = Placement(run, "copy")
            return
        is_restated = new.header_hash != old.header_hash or not new.has_content_of(old)
        # A run's rows follow its own file, which may differ in what identity leaves out.
        has_same_bytes = new.has_bytes_of(old)
        is_edited = is_at_home and not has_same_bytes
        is_loaded = (old.is_stale or is_restated or is_edited) and (
            has_same_bytes or new.states_as_much_as(old)
        )
        status: Status = "unchanged" if is_at_home else "moved"
        if is_at_home and is_loaded and (old.is_stale or is_restated):
            status = "refreshed" if old.is_stale else "replaced"
        if not is_loaded:
            old.path, old.digest = new.path, new.digest
        self._take(staged, Placement(run, status, is_loaded, has_same_bytes))

    def _load(self, staged: StagedRun, run: KnownRun, status: Status) -> None:
        self._take(staged, Placement(run, status, is_loaded=True, keeps_its_turn=False))

    def _take(self, staged: StagedRun, placement: Placement) -> None:
        run = placement.run
        self._placed[staged] = placement
        self._taken.add(run)
        run.files = [str(source.path) for source in staged.sources]
        if placement.is_loaded:
            run.fingerprint = self._prints[staged]
        self._remember(run)

    def _remember(self, run: KnownRun) -> None:
        self._ids.add(run.run_id)
        known = run.fingerprint
        for clue in (known.path, known.digest or known.size, known.content_sum, known.launch):
            self._by_clue[clue].append(run)

    def _fresh_id(self, staged: StagedRun) -> str:
        digest = xxhash.xxh3_64(repr(self._prints[staged].launch).encode())
        digest.update(staged.content.column("content_hash")[:1].tobytes())
        # The letter keeps spreadsheets from taking an id for a number.
        while (run_id := f"r{digest.hexdigest()[:11]}") in self._ids:
            digest.update(b"+")
        return run_id
