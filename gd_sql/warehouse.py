"""The Python API. The command line is a thin layer over it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Unpack, cast

from gd_sql.analysis import TABLES, build_table
from gd_sql.errors import QueryError
from gd_sql.store import database, meanings, runs, user_csv
from gd_sql.store.definitions import definitions
from gd_sql.store.runs import suggestion
from gd_sql.store.session import Options, Parameters, Session, Settings, as_list, open_session
from gd_sql.store.tool_types import override_types

if TYPE_CHECKING:
    import pyarrow as pa

    from gd_sql.analysis.comparison import Comparison
    from gd_sql.ingest.outcomes import IngestReport
    from gd_sql.present.viewing import Transcript

StrPath = str | os.PathLike[str]

DEFAULT_DB = Path("warehouse", "gd.duckdb")


class Warehouse:
    """A warehouse file. It is open only during a call, so an idle notebook blocks no one.

    With no `path` it is GD_SQL_DB, or else warehouse/gd.duckdb. The first ingest creates it.
    """

    def __init__(self, path: StrPath | None = None) -> None:
        self.path = Path(os.path.expanduser(path or os.environ.get("GD_SQL_DB") or DEFAULT_DB))  # noqa: PTH111

    def __repr__(self) -> str:
        return f"Warehouse({str(self.path)!r})"

    def ingest(
        self,
        paths: StrPath | Iterable[StrPath],
        *,
        experiment: str | None = None,
        encoding: str | None = None,
        workers: int | None = None,
        scheduler: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        strict: bool = True,
    ) -> "IngestReport":
        """Load the runs in these files, folders and globs.

        Good runs go in even if others are bad. The first bad one is then raised as an InputError,
        unless `strict` is false. `progress` is called with the bytes read and the total.
        """
        from gd_sql.ingest import pipeline

        with database.opened(self.path) as file:
            report = pipeline.ingest(
                file, _as_paths(paths), experiment, workers, scheduler, progress, encoding
            )
        if strict and report.errors:
            raise report.errors[0]
        return report

    def query(
        self,
        sql: str,
        parameters: Parameters = None,
        *,
        frames: Mapping[str, object] | None = None,
        **options: Unpack[Options],
    ) -> "pa.Table":
        """Run read-only SQL. It can join the pandas, polars or Arrow `frames`, by their names."""
        from gd_sql.store.querying import user_query

        with self.session(**options) as session, user_query(session, sql, frames) as statement:
            return session.connection.sql(statement, params=parameters).to_arrow_table()

    def table(self, name: str, **options: Unpack[Options]) -> "pa.Table":
        """A table that a command prints, by its --part name, or else any public relation."""
        relations = [known for known, found in definitions().items() if found.is_public]
        if name not in (*TABLES, *relations):
            raise QueryError(f"No table is named {name}.{suggestion(name, [*TABLES, *relations])}")
        with self.session(**options) as session:
            if name in TABLES:
                return build_table(session, name).to_arrow()
            return session.connection.sql(f"from {name}").to_arrow_table()

    def leaderboard(self, **options: Unpack[Options]) -> "pa.Table":
        """Each group's rank and scores in each domain, on the tasks that all share."""
        return self.table("leaderboard", **options)

    def causes(self, **options: Unpack[Options]) -> "pa.Table":
        """The causes of failure of each group and domain, commonest first."""
        return self.table("causes", **options)

    def dynamics(self, **options: Unpack[Options]) -> "pa.Table":
        """Whether wrong writes follow wrong writes, late turns or long contexts."""
        return self.table("dynamics", **options)

    def summary(self, **options: Unpack[Options]) -> "pa.Table":
        """The headline of each experiment and domain."""
        return self.table("headline", **options)

    def stats(self, **options: Unpack[Options]) -> "pa.Table":
        """Each score's AUC, interval and p."""
        return self.table("auc", **options)

    def compare(
        self,
        a: StrPath,
        b: StrPath | Sequence[StrPath],
        part: Literal[
            "differences", "verdicts", "causes", "tasks", "tools", "missing"
        ] = "differences",
        *,
        detect: float | None = None,
        **options: Unpack[Options],
    ) -> "pa.Table":
        """B minus A, paired by task. A side is a run, an experiment or a results file.

        `b` may list several candidates. `detect` is the change in success to plan trials for.
        """
        tables = self._compared(a, b, detect, options)._asdict()
        if part not in tables:
            raise QueryError(f"No part is named {part}. Choose from: {', '.join(tables)}.")
        return tables[part].to_arrow()

    def gate(
        self,
        a: StrPath,
        b: StrPath | Sequence[StrPath],
        *,
        tolerance: float = 0.0,
        **options: Unpack[Options],
    ) -> int:
        """The exit status of `compare --gate`: 0 to pass, 3 if B is worse, 4 if it cannot tell."""
        from gd_sql.analysis.comparison.gate import gate

        return gate(self._compared(a, b, None, options), tolerance).status

    def _compared(
        self, a: StrPath, b: StrPath | Sequence[StrPath], detect: float | None, options: Options
    ) -> "Comparison":
        from gd_sql.analysis.comparison import compare
        from gd_sql.analysis.comparison.opening import opened

        names = [os.fspath(side) for side in (a, *_as_paths(b))]
        with opened(self.path, names, options) as (session, pairs):
            return compare(session, pairs, detect)

    def show(
        self,
        simulation: str | None = None,
        *,
        task: str | None = None,
        trial: int | None = None,
        against: str | None = None,
        reasoning: bool = False,
        full: bool = False,
        **options: Unpack[Options],
    ) -> "Transcript":
        """One conversation, as `gd-sql show` names it. A notebook displays the result."""
        from gd_sql.present.viewing import view

        return view(
            self.path,
            options,
            simulation,
            task=task,
            trial=trial,
            against=against,
            reasoning=reasoning,
            full=full,
        )

    def export(
        self, out: StrPath, *, partition_by_run: bool = False, **options: Unpack[Options]
    ) -> dict[str, Any]:
        """Write Parquet files to a folder, and return their manifest."""
        with self.session(**options) as session:
            with session.scoring_meanwhile("check_parity"):
                from gd_sql.present.exporting import export
            return export(session, Path(out), partition_by_run=partition_by_run)

    def report(
        self, out: StrPath, *, baseline: str | None = None, **options: Unpack[Options]
    ) -> None:
        """Write the report: Markdown if `out` ends in .md, else HTML."""
        with self.session(**options) as session:
            with session.scoring_meanwhile("check_parity"):
                from gd_sql.present.report import write_report
            write_report(session, Path(out), baseline)

    def figures(
        self,
        out: StrPath,
        formats: Sequence[str] = ("pdf",),
        *,
        simulation: str | None = None,
        bare: bool = False,
        baseline: str | None = None,
        **options: Unpack[Options],
    ) -> list[Path]:
        """Write the figures to a folder as pdf, svg or png. `simulation` picks the specimen."""
        with self.session(**options) as session:
            with session.scoring_meanwhile():
                from gd_sql.present.figures import write_figures
            return write_figures(
                session, Path(out), as_list(formats), simulation, bare=bare, baseline=baseline
            )

    def remove(self, *names: str) -> list[str]:
        """Delete runs by name, id or glob, and return their names. Files are not touched."""
        with database.changing(self.path) as connection:
            found = runs.named(connection, names)
            runs.delete_runs(connection, [run.run_id for run in found])
        return [run.run_name for run in found]

    def rename(
        self,
        run: str,
        name: str | None = None,
        *,
        experiment: str | None = None,
        domain: str | None = None,
    ) -> list[str]:
        """Change a run's name, experiment ("" for none) or domain. Returns the ids of the runs."""
        with database.changing(self.path) as connection:
            run_ids = [found.run_id for found in runs.named(connection, [run])]
            if name is not None:
                if len(run_ids) > 1:
                    raise QueryError(f"{run} fits {len(run_ids)} runs, which cannot share a name.")
                runs.set_name(connection, run_ids[0], name)
            if experiment is not None:
                runs.set_experiment(connection, run_ids, experiment)
            if domain is not None:
                runs.set_domain(connection, run_ids, domain)
        return run_ids

    def set_tool_types(self, types: Mapping[str, str | None] | StrPath) -> int:
        """Type tools, from a mapping or a CSV file, and return how many have a type.

        In a mapping, None takes an earlier type back. A blank cell in a file changes nothing.
        """
        if not isinstance(types, Mapping):
            types = {k: v for k, v in user_csv.read_tool_types(Path(types)).items() if v}
        with database.changing(self.path) as connection:
            return override_types(connection, types)

    def set_equivalences(self, path: StrPath) -> int:
        """Replace the user's equivalences with those in a CSV file, and return how many it has."""
        rows = user_csv.read_equivalences(Path(path))
        with database.changing(self.path) as connection:
            connection.execute("delete from user_equivalences")
            for row in rows:
                connection.execute("insert into user_equivalences values (?, ?, ?, ?)", row)
        return len(rows)

    def set_rejection_prefixes(self, prefixes: Sequence[str]) -> int:
        """Replace your own starts of a result that mean that the call failed.

        Returns the change in the number of rejected calls.
        """
        with database.changing(self.path) as connection:
            return meanings.set_rejection_prefixes(connection, as_list(prefixes))

    def session(self, **options: Unpack[Options]) -> AbstractContextManager[Session]:
        """Internal: the open connection that the commands share."""
        return open_session(self.path, options)


def score(
    conversations: object,
    *,
    tasks: object = None,
    tool_types: Mapping[str, str] | None = None,
    **options: Unpack[Settings],
) -> "pa.Table":
    """The scores and cause of each conversation, in the order given. No file is read or written.

    `conversations` is anything that ingest reads, as Python objects: a results dict, one record or
    a list of them. `tasks` gives the gold of tau2 simulations that do not carry their own.
    """
    from gd_sql.analysis.in_memory import score_objects

    if unknown := options.keys() - Settings.__annotations__.keys():
        raise TypeError(f"unknown option: {min(unknown)}")
    return score_objects(conversations, tasks, tool_types or {}, cast(Options, options))


def _as_paths(given: StrPath | Iterable[StrPath]) -> Iterable[StrPath]:
    return [given] if isinstance(given, str | os.PathLike) else given
