"""Computing a costly view once in a session, a range of simulations at a time."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple

from gd_sql.store.database import CATALOG
from gd_sql.store.quoting import literal
from gd_sql.store.shelf import Key, Plan, Shelf

# A simulation's scores depend on no other's, so large warehouses are scored in batches.
BATCH_SIMULATIONS = 80_000
# What does not fit in memory is spilled to disk, and Python and Arrow need the rest of 2 GB. Each
# batch reuses the blocks of the last. A checkpoint would compress the kept tables again each time.
_FOR_BATCHES = (
    "set memory_limit = '1100MB'; set block_allocator_memory = '900MB';"
    "set checkpoint_threshold = '1TB'"
)

IN_RANGE = "simulation_key between getvariable('gd_first_key') and getvariable('gd_last_key')"


class Keepable(NamedTuple):
    """The settings that change a view's rows, and the views under it to keep first."""

    settings: str
    under: str = ""


KEEPABLE = {
    "earlier_copies": Keepable("by"),
    "simulation_status": Keepable("by", "earlier_copies"),
    "check_parity": Keepable(""),
    "write_actions": Keepable(""),
    "argument_forms": Keepable("", "write_actions"),
    "scoped_matches": Keepable("actor", "argument_forms"),
    "scoped_mismatches": Keepable("actor", "scoped_matches"),
    "scoped_pairings": Keepable("actor", "argument_forms scoped_matches"),
    "scoped_blame": Keepable("actor", "argument_forms scoped_pairings"),
    "chosen_diffs": Keepable("rule actor", "argument_forms scoped_blame"),
    "write_matches": Keepable("rule actor", "scoped_matches"),
    "nearest_gold": Keepable("rule actor", "scoped_pairings"),
    "tool_demand": Keepable("rule actor"),
    "tool_tallies": Keepable("rule actor by", "simulation_status scoped_mismatches"),
    "database_agreement": Keepable("", "simulation_status scoped_mismatches"),
    "argument_diffs": Keepable("rule actor", "simulation_status chosen_diffs"),
    "traced_leaves": Keepable("rule actor", "chosen_diffs scoped_mismatches"),
    "step_tallies": Keepable("rule actor basis", "scoped_matches"),
    "step_drift": Keepable("rule actor basis window", "scoped_matches"),
    "call_basis_gd": Keepable("rule actor window", "scoped_matches"),
    "simulation_scores": Keepable("rule actor basis window by", "simulation_status scoped_matches"),
    "telling_words": Keepable("", "simulation_status"),
    "ordered_signs": Keepable("", "telling_words scoped_mismatches"),
    "first_signs": Keepable("", "ordered_signs"),
    "wrong_argument_details": Keepable("", "argument_forms scoped_matches"),
    "failure_signs": Keepable("by", "simulation_status ordered_signs wrong_argument_details"),
    "failure_causes": Keepable("by", "simulation_status ordered_signs wrong_argument_details"),
    "suspect_signs": Keepable("rule actor", "first_signs scoped_blame database_agreement"),
}
# The one kept view that sets simulations beside each other.
_ACROSS_SIMULATIONS = "earlier_copies"
# These hold the arguments of every write, so in a large warehouse they end with their batch.
_BULKY = ("write_actions", "argument_forms")


class Keeper:
    """Keeps by shadowing: a temporary view hides the stored one of its name from every view that
    reads it. So no view needs to know what is kept.
    """

    def __init__(self, run: Callable[[str], object], settings: dict[str, object]) -> None:
        self._run = run
        self._settings = settings
        self._shelf = Shelf()
        self._sources: dict[str, str | None] = {}
        self._ranges: list[tuple[int, int]] = []
        self._has_batches = self._is_twin = False
        self._shown = (0, 0)

    def twin(self, run: Callable[[str], object], settings: dict[str, object]) -> "Keeper":
        """The keeper of another connection, which shares what is kept."""
        twin = copy(self)
        twin._run, twin._settings, twin._sources = run, settings, {}
        twin._is_twin = True
        return twin

    @property
    def shown_range(self) -> str:
        """The statement that shows a connection the simulations that this one sees."""
        first, last = self._shown
        return f"set variable gd_first_key = {first:d}; set variable gd_last_key = {last:d}"

    def cover(self, spans: list[tuple[int, int]]) -> None:
        """Start again, on the simulations whose keys lie in these half-open spans."""
        self._forget(list(self._shelf.tables))
        self._ranges = []
        room = 0
        for start, stop in sorted(spans):
            while start < stop:
                if not room:
                    self._ranges.append((start, start))
                    room = BATCH_SIMULATIONS
                taken = min(room, stop - start)
                start, room = start + taken, room - taken
                self._ranges[-1] = (self._ranges[-1][0], start - 1)
        self._has_batches = self.is_batched
        self._show(self._ranges)

    @property
    def is_batched(self) -> bool:
        return len(self._ranges) > 1

    def rounds(self, views: Sequence[str], rules: Sequence[str] = ()) -> Iterator[Plan]:
        """For each range of simulations, what `make` must add to keep these views."""
        missing: Plan = {}
        for rule in rules or [str(self._settings["rule"])]:
            self._plan(views, self._settings | {"rule": rule}, missing)
        if self.is_batched and (across := self._key(_ACROSS_SIMULATIONS)) in missing:
            yield {across: missing.pop(across)}
        for _ in self._each_range() if missing else ():
            if self.is_batched:
                self._shelf.ready -= missing.keys()
            yield missing
            if self.is_batched:
                self._forget(map(self._key, _BULKY))
        self._follow_settings()  # Another thread may have kept some.

    def make(self, plan: Plan) -> None:
        """Add the current range to these views, or wait where another thread is doing so."""
        with self.using(dict(self._settings)):
            while True:
                # Adding comes last, so that after an error another thread does not add rows twice.
                with self._shelf.claim(plan) as key:
                    if key is None:
                        return
                    self._change(dict(key.settings))
                    self._add(key)

    @contextmanager
    def using(self, settings: Mapping[str, object]) -> Iterator[None]:
        before = {name: self._settings[name] for name in settings}
        self._change(settings)
        yield
        self._change(before)  # After an error the session is closed, not restored.

    def batches(self) -> Iterator[int]:
        """Show one range of simulations after another. What is kept in a batch ends with it."""
        for plan in self.rounds([_ACROSS_SIMULATIONS]):
            self.make(plan)
        for batch in self._each_range():
            with self._only(batch):
                yield batch

    def _change(self, settings: Mapping[str, object]) -> None:
        for name, value in settings.items():
            if self._settings[name] != value:
                self._run(setting(name, value))
                self._settings[name] = value
        self._follow_settings()

    def _follow_settings(self) -> None:
        """Point each view at what was kept for the current settings, or back at its definition."""
        statements = []
        for view in KEEPABLE:
            # A table that is not ready may still lack the rows of the current range.
            key = self._key(view)
            table = self._shelf.tables[key] if key in self._shelf.ready else None
            if table != self._sources.get(view):
                self._sources[view] = table
                # A table of several batches must show only the current one.
                where = f"where {IN_RANGE}" if self._has_batches and view not in _BULKY else ""
                statements.append(
                    f"create or replace temp view {view} as from {table} {where}"
                    if table
                    else f"drop view temp.main.{view}"
                )
        if statements:
            self._run(";".join(statements))

    def _plan(self, views: Iterable[str], settings: Mapping[str, object], plan: Plan) -> None:
        """Add the views that are not yet kept."""
        for view in views:
            if (key := self._key(view, settings)) not in self._shelf.ready:
                self._plan(under := KEEPABLE[view].under.split(), settings, plan)
                plan[key] = [self._key(each, settings) for each in under]

    def _add(self, key: Key) -> None:
        rows = f"from {CATALOG}.main.{key.view}"
        if table := self._shelf.tables.get(key):
            self._run(f"insert into {table} {rows}")
            return
        table = self._shelf.new_table()
        self._run(f"create table {table} as {rows}")
        self._shelf.tables[key] = table

    def _each_range(self) -> Iterator[int]:
        if not self.is_batched:
            yield 0
            return
        if self._is_twin:  # The shelf knows of only one current range.
            raise RuntimeError("Only a session itself may go through its batches.")
        self._run(_FOR_BATCHES)
        for batch, each in enumerate(self._ranges):
            self._show([each])
            yield batch
        self._show(self._ranges)

    def _show(self, ranges: list[tuple[int, int]]) -> None:
        self._shown = (ranges[0][0], ranges[-1][1]) if ranges else (0, 0)
        self._run(self.shown_range)

    @contextmanager
    def _only(self, batch: int) -> Iterator[None]:
        if not self.is_batched:
            yield
            return
        ranges, before = self._ranges, set(self._shelf.tables)
        self._ranges = [ranges[batch]]
        yield
        self._ranges = ranges
        self._forget(self._shelf.tables.keys() - before)

    def _forget(self, keys: Iterable[Key]) -> None:
        kept = self._shelf.tables.keys() & keys
        self._shelf.ready -= kept
        tables = [self._shelf.tables.pop(key) for key in kept]
        self._follow_settings()
        for table in tables:
            self._run(f"drop table {table}")

    def _key(self, view: str, settings: Mapping[str, object] | None = None) -> Key:
        values = settings or self._settings
        return Key(view, tuple((name, values[name]) for name in KEEPABLE[view].settings.split()))


def setting(name: str, value: object) -> str:
    return f"set variable gd_{name} = {literal(value)}"
