"""A read-only connection with the user's settings and selection applied."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager
from copy import copy
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from gd_sql.errors import QueryError
from gd_sql.store import database
from gd_sql.store.keeping import IN_RANGE, Keeper, setting
from gd_sql.store.quoting import literal_list
from gd_sql.store.runs import RUN_TABLES, SIMULATION_TABLES, Run, all_runs, matching
from gd_sql.store.shelf import Plan
from gd_sql.store.table import Row, Table
from gd_sql.store.waiting import awaited

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

T = TypeVar("T")
Rule = Literal["exact", "effective"]
Basis = Literal["writes", "calls", "turns"]
Actor = Literal["agent", "both"]
By = Literal["experiment", "run", "model", "domain"]
Parameters = Sequence[object] | Mapping[str, object] | None


class Settings(TypedDict, total=False):
    """The settings that change a simulation's scores."""

    window: int
    rule: Rule
    basis: Basis
    actor: Actor


class Options(Settings, total=False):
    """The settings of the views, which runs to look at, and how to resample."""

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
MAX_RESAMPLES = 100_000
# It is not temporary, so that twins find it made.
EXCLUDED_FAILURES = "memory.main.excluded_failures"


class Session:
    """Selects by shadowing: a temporary view hides the stored relation of its name from every view
    that reads it. So no view needs to know about selections, and none is written twice.
    """

    def __init__(self, connection: "DuckDBPyConnection", options: Options) -> None:
        if unknown := options.keys() - Options.__annotations__.keys():
            raise TypeError(f"unknown option: {min(unknown)}")
        self.connection = connection
        self.options = options
        self._is_stopped = False
        self.resamples = options.get("resamples", DEFAULT_RESAMPLES)
        self.seed = options.get("seed", 0)
        if not 1 <= self.resamples <= MAX_RESAMPLES or self.seed < 0:
            raise QueryError(f"resamples must be from 1 to {MAX_RESAMPLES:,}, and seed at least 0.")
        self.excluded_tasks = as_list(options.get("exclude_tasks", ()))
        self.excluded_causes = as_list(options.get("exclude_causes", ()))
        self.setup: list[str] = []  # What another client must run to see the same.
        for name, value in options.items():
            if name in SETTINGS:
                self._set_up(setting(name, value))
        getters = ", ".join(f"gd_{name}()" for name in SETTINGS)
        [(_, *values)] = self.rows(f"select gd_settings_are_valid(), {getters}")
        self.settings: dict[str, Any] = dict(zip(SETTINGS, values, strict=True))
        self.runs = all_runs(connection)
        self._keeper = Keeper(self.rows, self.settings)
        self._twins = 0
        self._select()

    @property
    def rules(self) -> tuple[Rule, ...]:
        """The rules that a table shows side by side: both, unless the user chose one."""
        return (self.options["rule"],) if "rule" in self.options else ("exact", "effective")

    @property
    def is_large(self) -> bool:
        """Whether there are so many simulations that they are scored in batches."""
        return self._keeper.is_batched

    @contextmanager
    def alongside(
        self, work: Callable[["Session"], T], *, keeps: bool = True
    ) -> Iterator[Callable[[], T]]:
        """Do `work` in another thread, on a twin that shares what this session keeps.

        Yields the call that waits for the result. Work that is not done when the block ends is
        stopped. Only one thread can go through a large session's batches, so there work that
        `keeps` is left for that call, on this session.
        """
        if keeps and self.is_large:
            yield lambda: work(self)
            return
        self._twins += 1
        twin = copy(self)
        twin.connection, twin.settings = self.connection.cursor(), dict(self.settings)
        twin._keeper = self._keeper.twin(twin.rows, twin.settings)
        statements = [f"use {database.CATALOG}", "set enable_progress_bar = false", *self.setup]
        statements += [*map(setting, SETTINGS, twin.settings.values()), self._keeper.shown_range]

        def set_up_and_work() -> T:
            twin.rows(";".join(statements))
            return work(twin)

        with twin.connection, ThreadPoolExecutor(1) as thread:
            try:
                yield partial(awaited, thread.submit(set_up_and_work))
            finally:
                twin._stop()
                self._twins -= 1

    def _stop(self) -> None:
        """An interrupt alone is lost if it comes between two queries."""
        self._is_stopped = True
        self.connection.interrupt()

    def rows(self, sql: str, parameters: Parameters = None) -> list[Row]:
        import duckdb

        if self._is_stopped:
            raise CancelledError
        try:
            return self.connection.execute(sql, parameters).fetchall()
        except duckdb.InvalidInputException as error:
            raise QueryError(str(error).removeprefix("Invalid Input Error: ")) from None

    def table(self, sql: str, parameters: Parameters = None) -> Table:
        rows = self.rows(sql, parameters)
        description = self.connection.description or []
        return Table(tuple(c[0] for c in description), tuple(str(c[1]) for c in description), rows)

    def keep(self, *views: str, under_each_rule: bool = False) -> None:
        """Compute these views now, so that later queries under the same settings reuse them."""
        for missing in self._keeper.rounds(views, self.rules if under_each_rule else ()):
            with ExitStack() as helping:
                # What the twin fails to make is left to this thread, so its error is not needed.
                if len(missing) > 2 and not self._twins:
                    helping.enter_context(self.alongside(partial(_make, missing), keeps=False))
                _make(missing, self)

    @contextmanager
    def scoring_meanwhile(self, *views: str) -> Iterator[None]:
        """Keep the scores, the causes and `views` during a slow block that runs no query."""
        if self.is_large:  # Views that the command does not need would cost more than the import.
            yield
            return
        with ThreadPoolExecutor(1) as thread:
            kept = thread.submit(self.keep, "simulation_scores", "first_signs", *views)
            try:
                yield
                awaited(kept)
            except BaseException:
                self._stop()
                raise

    def forget(self) -> None:
        """Free what is kept, which otherwise lasts as long as the warehouse is open."""
        self._cover(self.runs)

    def batches(self) -> Iterator[int]:
        """Show the views one range of simulations at a time, to bound the memory of a large job."""
        return self._keeper.batches()

    def using(self, **settings: object) -> AbstractContextManager[None]:
        """Other settings for the length of a block."""
        return self._keeper.using(settings)

    def narrow(self, runs: list[Run], simulation_key: int | None = None) -> None:
        """Hide all other runs, or all but one simulation. What was kept is dropped."""
        self._cover(runs, simulation_key)
        chosen = f"run_id in (select unnest({literal_list(run.run_id for run in runs)}))"
        ordered = sorted((run.first_key, run.simulations) for run in runs if run.simulations)
        has_gaps = any(first + size != after for (first, size), (after, _) in pairwise(ordered))
        # The range of keys lets DuckDB skip the other runs' row groups unread.
        in_range = f"{IN_RANGE} and {chosen}" if has_gaps and not simulation_key else IN_RANGE
        whole = f"from {database.CATALOG}.main.simulations"
        self._set_up(f"create or replace temp view all_transcripts as {whole}")
        for tables, condition in ((RUN_TABLES, chosen), (SIMULATION_TABLES, in_range)):
            for table in tables:
                self._set_up(
                    f"create or replace temp view {table} as "
                    f"from {database.CATALOG}.main.{table} where {condition}"
                )

    def _cover(self, runs: list[Run], simulation_key: int | None = None) -> None:
        self.runs = runs
        spans = [(r.first_key, r.first_key + r.simulations) for r in runs if r.simulations]
        spans = [(simulation_key, simulation_key + 1)] if simulation_key else spans
        self._keeper.cover(spans)
        self.setup.append(self._keeper.shown_range)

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
        if self.excluded_tasks:
            self._exclude_tasks()
        self._cover(self.runs)
        if len(chosen) < len(self.runs) or self._keeper.is_batched:
            self.narrow([run for run in self.runs if run in chosen])
        if self.excluded_causes:
            self._exclude_causes()

    def _exclude_tasks(self) -> None:
        known = self.rows(
            "select distinct unnest([task_id, domain || ':' || task_id]) "
            "from (select run_id, task_id from simulations union select run_id, task_id "
            "from tasks) inner join runs using (run_id)"
        )
        if unknown := set(self.excluded_tasks) - {name for (name,) in known}:
            raise QueryError(f"No task is named {min(unknown)}. Give its id, or DOMAIN:ID.")
        self._set_up(f"set variable gd_exclude_tasks = {literal_list(self.excluded_tasks)}")

    def _exclude_causes(self) -> None:
        known = [cause for (cause,) in self.rows("select cause from cause_order order by place")]
        if unknown := set(self.excluded_causes) - set(known):
            raise QueryError(f"No cause is named {min(unknown)}. Choose from: {', '.join(known)}.")
        self.keep("first_signs")
        self._set_up(
            f"create table if not exists {EXCLUDED_FAILURES} as from first_signs "
            f"where list_contains({literal_list(self.excluded_causes)}, cause)"
        )
        self._set_up(
            f"create temp view included_simulations as from {database.CATALOG}.main."
            f"included_simulations anti join {EXCLUDED_FAILURES} using (simulation_key)"
        )
        self._cover(self.runs)

    def _set_up(self, statement: str) -> None:
        self.rows(statement)
        self.setup.append(statement)


def _make(plan: Plan, session: Session) -> None:
    session._keeper.make(plan)


def as_list(names: Sequence[str]) -> list[str]:
    """One name may be given bare, and a task's id as a number."""
    return [names] if isinstance(names, str) else [str(name) for name in names]


@contextmanager
def open_session(db: Path, options: Options) -> Iterator[Session]:
    with database.reading(db) as connection:
        yield Session(connection, options)
