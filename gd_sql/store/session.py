"""A read-only connection with the user's settings and selection applied."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypedDict

import duckdb
from duckdb import DuckDBPyConnection

from gd_sql.errors import QueryError
from gd_sql.store import database
from gd_sql.store.quoting import literal, literal_list
from gd_sql.store.runs import RUN_TABLES, SIMULATION_TABLES, Run, all_runs, matching
from gd_sql.store.table import Row, Table

Rule = Literal["exact", "effective"]
Basis = Literal["writes", "calls", "turns"]
Actor = Literal["agent", "both"]
By = Literal["experiment", "run", "model", "domain"]
Parameters = Sequence[object] | Mapping[str, object] | None


class Options(TypedDict, total=False):
    """The settings of the views, which runs to look at, and how to resample."""

    window: int
    rule: Rule
    basis: Basis
    actor: Actor
    by: By
    runs: Sequence[str]
    experiments: Sequence[str]
    domains: Sequence[str]
    exclude_tasks: Sequence[str]
    exclude_causes: Sequence[str]
    scores: Sequence[str]
    resamples: int
    seed: int


SETTINGS = ("window", "rule", "basis", "actor", "by")
DEFAULT_RESAMPLES = 2000

# Views worth computing only once: the settings that each follows, and such views under it.
_KEEPABLE = {
    "simulation_status": (("by",), ()),
    "check_parity": (("by",), ()),
    "write_matches": (("rule", "actor"), ()),
    "tool_demand": (("rule", "actor"), ()),
    "nearest_gold": (("rule", "actor"), ("write_matches",)),
    "argument_diffs": (("rule", "actor", "by"), ("simulation_status", "nearest_gold")),
    "step_tallies": (("rule", "actor", "basis"), ("write_matches",)),
    "step_drift": (("rule", "actor", "basis", "window"), ("write_matches",)),
    "simulation_scores": (SETTINGS, ("simulation_status", "write_matches", "tool_demand")),
}


class Session:
    """Selects and caches by shadowing: a temporary view hides the stored relation of its name from
    every view that reads it. So no view needs to know about selections, and none is written twice.
    """

    def __init__(self, connection: DuckDBPyConnection, options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unknown option: {min(unknown)}")
        self.connection = connection
        self.options = options
        self.resamples = options.get("resamples", DEFAULT_RESAMPLES)
        self.seed = options.get("seed", 0)
        if self.resamples < 1 or self.seed < 0:
            raise QueryError("resamples must be at least 1, and seed at least 0.")
        self.excluded_tasks = as_list(options.get("exclude_tasks", ()))
        self.setup: list[str] = []  # What another client must run to see the same.
        self._kept: dict[Row, str] = {}
        self._shadows: dict[str, str | None] = {}
        for name, value in options.items():
            if name in SETTINGS:
                self._set_up(f"set variable gd_{name} = {literal(value)}")
        getters = ", ".join(f"gd_{name}()" for name in SETTINGS)
        [(_, *values)] = self.rows(f"select gd_settings_are_valid(), {getters}")
        self.settings: dict[str, Any] = dict(zip(SETTINGS, values, strict=True))
        self.runs = all_runs(connection)
        self._select()

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules that a table shows side by side: both, unless the user chose one."""
        return (self.options["rule"],) if "rule" in self.options else ("exact", "effective")

    def twin(self) -> "Session":
        """A session with the same options and nothing kept, for another thread."""
        connection = self.connection.cursor()
        connection.execute(f"use {database.CATALOG}; set enable_progress_bar = false")
        return Session(connection, self.options)

    def rows(self, sql: str, parameters: Parameters = None) -> list[Row]:
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except duckdb.InvalidInputException as error:
            raise QueryError(str(error).removeprefix("Invalid Input Error: ")) from None

    def table(self, sql: str, parameters: Parameters = None) -> Table:
        rows = self.rows(sql, parameters)
        description = self.connection.description or []
        return Table(tuple(c[0] for c in description), tuple(str(c[1]) for c in description), rows)

    def keep(self, *views: str) -> None:
        """Compute these views now, so that later queries under the same settings reuse them."""
        for view in views:
            if (key := self._cache_key(view)) not in self._kept:
                self.keep(*_KEEPABLE[view][1])
                table = f"kept_{len(self._kept)}"
                self.rows(f"create temp table {table} as from {database.CATALOG}.main.{view}")
                self._kept[key] = table
                self._shadow(view)

    @contextmanager
    def using(self, **settings: object) -> Iterator[None]:
        """Other settings for the length of a block."""
        before = {name: self.settings[name] for name in settings}
        self._change(settings)
        yield
        self._change(before)  # After an error the session is closed, not restored.

    def narrow(self, runs: list[Run], simulation_key: int | None = None) -> None:
        """Hide all other runs, or all but one simulation. Call it before `keep`."""
        self.runs = runs
        chosen = f"run_id in (select unnest({literal_list(run.run_id for run in runs)}))"
        # The range of keys lets DuckDB skip the other runs' row groups unread.
        first = simulation_key or min((run.first_key for run in runs), default=0)
        last = simulation_key or max((r.first_key + r.simulations - 1 for r in runs), default=0)
        in_range = f"simulation_key between {first:d} and {last:d}"
        if not simulation_key and last - first + 1 != sum(run.simulations for run in runs):
            in_range += f" and {chosen}"
        whole = f"from {database.CATALOG}.main.simulations"
        self._set_up(f"create or replace temp view all_transcripts as {whole}")
        for tables, condition in ((RUN_TABLES, chosen), (SIMULATION_TABLES, in_range)):
            for table in tables:
                self._set_up(
                    f"create or replace temp view {table} as "
                    f"from {database.CATALOG}.main.{table} where {condition}"
                )

    def _select(self) -> None:
        chosen = set(self.runs)
        for wanted, noun, fields in (
            (self.options.get("runs"), "run", ("run_name", "run_id")),
            (self.options.get("experiments"), "experiment", ("experiment",)),
            (self.options.get("domains"), "domain", ("domain",)),
        ):
            if wanted is not None:
                chosen &= set(matching(self.runs, as_list(wanted), noun, *fields))
        if self.runs and not chosen:
            raise QueryError("No run fits the selection.")
        if tasks := self.excluded_tasks:
            known = self.rows(
                "select distinct unnest([task_id, domain || ':' || task_id]) "
                "from (select run_id, task_id from simulations union select run_id, task_id "
                "from tasks) inner join runs using (run_id)"
            )
            if unknown := set(tasks) - {name for (name,) in known}:
                raise QueryError(f"No task is named {min(unknown)}. Give its id, or DOMAIN:ID.")
            self._set_up(f"set variable gd_exclude_tasks = {literal_list(tasks)}")
        if len(chosen) < len(self.runs):
            self.narrow([run for run in self.runs if run in chosen])

    def _set_up(self, statement: str) -> None:
        self.rows(statement)
        self.setup.append(statement)

    def _cache_key(self, view: str) -> Row:
        return (view, *(self.settings[name] for name in _KEEPABLE[view][0]))

    def _change(self, settings: Mapping[str, object]) -> None:
        for name, value in settings.items():
            if self.settings[name] != value:
                self.rows(f"set variable gd_{name} = {literal(value)}")
                self.settings[name] = value
        for view in _KEEPABLE:
            self._shadow(view)

    def _shadow(self, view: str) -> None:
        """Point a view at what was kept for the current settings, or back at its definition."""
        table = self._kept.get(self._cache_key(view))
        if table != self._shadows.get(view):
            create = f"create or replace temp view {view} as from {table}"
            self.rows(create if table else f"drop view temp.main.{view}")
            self._shadows[view] = table


def as_list(names: Sequence[str]) -> list[str]:
    """One name may be given bare, and a task's id as a number."""
    return [names] if isinstance(names, str) else [str(name) for name in names]


@contextmanager
def open_session(db: Path, options: Options) -> Iterator[Session]:
    with database.reading(db) as connection:
        yield Session(connection, options)
