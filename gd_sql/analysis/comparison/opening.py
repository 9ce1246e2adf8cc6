"""Opening the sides of a comparison, which may be runs in a warehouse or results files."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from duckdb import DuckDBPyConnection

from gd_sql.analysis.comparison.sides import Pair, Side, named_side, pairs_with
from gd_sql.errors import InputError, QueryError
from gd_sql.store import database
from gd_sql.store.drafts import scratch_folder
from gd_sql.store.runs import CHOSEN, RUN_TABLES, SIMULATION_TABLES, Run, all_runs
from gd_sql.store.session import Options, Session, open_session

_USER_TABLES = ("tool_overrides", "user_equivalences")
_RESULTS_SUFFIXES = {".json", ".jsonl", ".gz", ".eval"}


@contextmanager
def opened(
    db: Path, names: Sequence[str], options: Options
) -> Iterator[tuple[Session, list[Pair]]]:
    """A session of only these sides, and each of the others paired with the first.

    A name that the warehouse does not know may be a file, a folder or a glob. Then all the sides
    are gathered in memory, and the warehouse is neither needed nor changed.
    """
    if len(names) < 2:
        raise QueryError("Name a baseline and at least one candidate.")
    if len(set(names[1:])) < len(names[1:]):
        raise QueryError("A candidate is named twice.")
    # Each side is a pool of its own, whatever experiment its runs belong to.
    options = {**options, "by": "run"}
    if files := _files_among(db, names):
        with database.in_memory() as connection:
            _gather(connection, db, names, files)
            session = Session(connection, options)
            baseline, *candidates = (
                Side(name, [run for run in session.runs if run.run_id.startswith(f"{place}:")])
                for place, name in enumerate(_labels(names, files))
            )
            yield session, pairs_with(baseline, candidates)
        return
    with open_session(db, options) as session:
        sides = [named_side(session.runs, name) for name in names]
        pairs = pairs_with(sides[0], sides[1:])
        session.narrow(list(dict.fromkeys(run for side in sides for run in side.runs)))
        yield session, pairs


def _files_among(db: Path, names: Sequence[str]) -> set[str]:
    files = {
        name
        for name in names
        if os.path.exists(name)  # noqa: PTH110 - Path.exists raises on a name that is too long.
        or Path(name).suffix.lower() in _RESULTS_SUFFIXES
    }
    if files and database.exists(db):
        with database.reading(db) as connection:
            runs = all_runs(connection)
        files = {name for name in files if not _is_known(runs, name)}
    return files


def _labels(names: Sequence[str], files: set[str]) -> list[str]:
    """A file goes by its own name, unless only its folders tell it from another side."""
    short = [(Path(name).name or name) if name in files else name for name in names]
    return short if len(set(short)) == len(set(names)) else list(names)


def _is_known(runs: list[Run], name: str) -> bool:
    try:
        return bool(named_side(runs, name))
    except QueryError:
        return False


def _gather(target: DuckDBPyConnection, db: Path, names: Sequence[str], files: set[str]) -> None:
    """Each side is read apart, or ingest would take one for a copy or a newer state of another."""
    if database.exists(db) or set(names) - files:
        with database.reading(db) as source:
            for table in _USER_TABLES:
                _copy(source, target, table, f"from {table}", [])
            for place, name in enumerate(names):
                if name not in files:
                    _copy_side(source, target, place, named_side(all_runs(source), name))
    for place, name in enumerate(names):
        if name in files:
            with _ingested(name) as source:
                _copy_side(source, target, place, Side(name, all_runs(source)))


@contextmanager
def _ingested(path: str) -> Iterator[DuckDBPyConnection]:
    from gd_sql.ingest import pipeline

    with scratch_folder() as folder, database.opened(folder / "side.duckdb") as file:
        report = pipeline.ingest(file, [path], workers=1)
        if report.errors:
            raise report.errors[0]
        if not report.runs:
            raise InputError(path, "no run was found there")
        yield file.for_reading()


def _copy_side(
    source: DuckDBPyConnection, target: DuckDBPyConnection, place: int, side: Side
) -> None:
    """The runs get new keys, and ids that start with the side's place."""
    [(offset,)] = target.execute(
        "select coalesce(max(first_key + simulations), 0) from runs"
    ).fetchall()
    run_ids = [run.run_id for run in side.runs]
    for table in (*RUN_TABLES, *SIMULATION_TABLES):
        changes = [f"'{place:d}:' || run_id as run_id"]
        if table in SIMULATION_TABLES:
            changes.append(f"simulation_key + {offset:d} as simulation_key")
        elif table == "runs":
            changes.append(f"first_key + {offset:d} as first_key")
            changes.append(f"run_name || ' ({place + 1:d})' as run_name")
        sql = f"select * replace ({', '.join(changes)}) from {table} where {CHOSEN}"
        _copy(source, target, table, sql, [run_ids])


def _copy(
    source: DuckDBPyConnection,
    target: DuckDBPyConnection,
    table: str,
    sql: str,
    parameters: list[object],
) -> None:
    target.register("copied", source.sql(sql, params=parameters).to_arrow_reader())
    target.execute(f"insert into {table} by name from copied")
    target.unregister("copied")
