"""The ingest from start to end."""

import os
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from duckdb import DuckDBPyConnection

from gd_sql.errors import GdSqlError, InputError, NotARunError
from gd_sql.ingest.executors import run_jobs
from gd_sql.ingest.formats.discovery import Source, discover
from gd_sql.ingest.loading import load
from gd_sql.ingest.outcomes import IngestedRun, IngestReport, Status
from gd_sql.ingest.staging import Measured, StagedRun, Stager
from gd_sql.store import database
from gd_sql.store.runs import check_label, set_experiment

# Sources share a transaction up to these sizes, since a commit costs more than a small run.
_ROUND_BYTES = 2**30
_ROUND_SOURCES = 2000

Progress = Callable[[int, int], None]


def ingest(
    db: Path,
    paths: Iterable[str | os.PathLike[str]],
    experiment: str | None,
    workers: int,
    scheduler: str | None,
    progress: Progress | None,
) -> IngestReport:
    if experiment is not None:
        check_label(experiment)
    report = IngestReport()
    sources, report.errors = discover(paths)
    pending, to_label = _sort_out(db, sources, experiment, report)
    total, done = sum(sum(measured.sizes) for measured in pending), 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if progress:
            progress(done, total)

    with ExitStack() as stack:
        connection: DuckDBPyConnection | None = None

        def connect() -> DuckDBPyConnection:
            nonlocal connection
            if connection is None:
                if not database.exists(db):
                    database.create(db)
                connection = stack.enter_context(database.writing(db))
            return connection

        if to_label and experiment is not None:
            set_experiment(connect(), to_label, experiment)
        if pending and database.exists(db):
            connect()  # If another program holds the file, say so before the long read.
        for sources_in_round in _rounds(pending):
            with tempfile.TemporaryDirectory(
                prefix="gd-sql-", ignore_cleanup_errors=True
            ) as folder:
                reader = partial(run_jobs, workers=workers, scheduler=scheduler)
                staged = _stage(Stager(Path(folder), reader, advance), sources_in_round, report)
                if staged:
                    with database.transaction(connect()):
                        report.runs = load(connect(), staged, report.runs)
                        if experiment is not None:
                            set_experiment(connect(), [r.run_id for r in report.runs], experiment)
    return report


def _sort_out(
    db: Path, sources: list[Source], experiment: str | None, report: IngestReport
) -> tuple[list[Measured], list[str]]:
    """The sources that need reading, and the ids of unchanged runs that need the new label."""
    rows = []
    if database.exists(db):
        with database.reading(db) as connection:
            rows = connection.execute(
                "select path, stamp, source_path, has_experiment and experiment = ?, "
                "run_id, run_name, simulations from run_sources inner join runs using (run_id)",
                [experiment],
            ).fetchall()
    seen = {row[:2]: row[2:] for row in rows}
    files = {}
    for source in sources:
        try:
            files[str(source.path)] = Measured(source, *source.measure())
        except InputError as error:
            report.errors.append(error)
    changed = {path for path, measured in files.items() if (path, measured.stamp) not in seen}
    pending, to_label = [], []
    for path, measured in files.items():
        original, has_label, *run = seen.get((path, measured.stamp), (path, None))
        if original in changed:  # A copy may stop being one when its original changes.
            pending.append(measured)
            continue
        status: Status = "unchanged" if path == original else "copy"
        report.runs.append(IngestedRun(measured.source.path, status, *run))
        if not has_label:
            to_label.append(run[0])
    # A run's own file goes first, so that other files are compared with its latest state.
    originals = {row[2] for row in rows}
    pending.sort(key=lambda measured: str(measured.source.path) not in originals)
    return pending, to_label


def _rounds(sources: list[Measured]) -> Iterator[list[Measured]]:
    group: list[Measured] = []
    size = 0
    for measured in sources:
        group.append(measured)
        size += sum(measured.sizes)
        if size >= _ROUND_BYTES or len(group) >= _ROUND_SOURCES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _stage(stager: Stager, sources: list[Measured], report: IngestReport) -> list[StagedRun]:
    staged = []
    try:
        for measured, result in zip(sources, stager.stage(sources), strict=True):
            if isinstance(result, StagedRun):
                staged.append(result)
            elif isinstance(result, NotARunError) and not measured.source.is_named:
                report.skipped.append(result)
            else:
                report.errors.append(result)
    except OSError as error:
        raise GdSqlError(
            f"Cannot stage rows in {tempfile.gettempdir()}: {error.strerror}. "
            "Free some space, or set TMPDIR to another folder."
        ) from None
    return staged
