"""The ingest from start to end."""

import codecs
import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from gd_sql.errors import QueryError
from gd_sql.ingest import parts
from gd_sql.ingest.agenda import Agenda, make_agenda
from gd_sql.ingest.discovery import discover
from gd_sql.ingest.naming import experiment_label
from gd_sql.ingest.outcomes import IngestedRun, IngestReport
from gd_sql.ingest.rounds import rounds
from gd_sql.ingest.sources import Source
from gd_sql.ingest.staging import Stager, staging_faults_explained
from gd_sql.ingest.workers import Submit, default_workers, local_workers
from gd_sql.store import database
from gd_sql.store.drafts import scratch_folder
from gd_sql.store.runs import check_label, set_experiments

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

Progress = Callable[[int, int], None]


def ingest(
    file: database.WarehouseFile,
    paths: Iterable[str | os.PathLike[str]],
    experiment: str | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    encoding: str | None = None,
) -> IngestReport:
    if experiment is not None:
        check_label(experiment)
    # This also refuses a path that can be no warehouse, before any reading.
    is_new = not database.exists(file.path)
    report = IngestReport()
    sources, report.errors = discover(paths, _checked(encoding))
    with ExitStack() as stack:
        with staging_faults_explained():
            folder = stack.enter_context(scratch_folder())
        # Workers come first, while this process has no threads and no warehouse open.
        submit = _start_workers(stack, sources, workers or default_workers(), scheduler)
        agenda = make_agenda(file, sources, recalls_encodings=not encoding)
        report.runs = list(agenda.settled)
        stager = Stager(agenda.to_read, folder, submit, _advancer(agenda.to_read, progress))
        if agenda.to_read and not is_new:
            file.for_writing()  # If another program holds the file, say so before the long read.
        file.start()
        _load(file, stager, agenda, report, experiment)
    return report


def _load(
    file: database.WarehouseFile,
    stager: Stager,
    agenda: Agenda,
    report: IngestReport,
    experiment: str | None,
) -> None:
    from gd_sql.ingest.recording import record  # It imports PyArrow, which starts threads.

    is_labelled = experiment is None
    for staged in rounds(stager, agenda, report):
        with database.transaction(connection := file.for_writing(may_create=True)):
            for run, outcome in record(connection, staged).items():
                is_unasked = agenda.unasked.issuperset(run.sources)
                (report.refreshed if is_unasked else report.runs).append(outcome)
            if experiment is not None:
                _label(connection, report.runs, experiment)
        is_labelled = True
    if experiment is not None and report.runs and not is_labelled:
        with database.transaction(connection := file.for_writing()):
            _label(connection, report.runs, experiment)


def _checked(encoding: str | None) -> str | None:
    """The encoding's standard name, or None for UTF-8."""
    try:
        b"a".decode(encoding or "utf-8", "ignore")
    except (LookupError, ValueError):
        raise QueryError(
            f"No text encoding is named {encoding}. Usual ones are gbk, cp1252 and utf-16."
        ) from None
    name = codecs.lookup(encoding or "utf-8").name
    return None if name in ("utf-8", "utf-8-sig") else name


def _start_workers(
    stack: ExitStack, sources: list[Source], workers: int, scheduler: str | None
) -> Submit:
    if scheduler is not None:
        from gd_sql.ingest.cluster import cluster_workers

        return stack.enter_context(cluster_workers(scheduler))
    total = sum(parts.weight(str(source.path), sum(source.sizes)) for source in sources)
    return stack.enter_context(local_workers(workers, jobs=-(-total // parts.PART_BYTES)))


def _advancer(sources: list[Source], progress: Progress | None) -> Callable[[int], None]:
    total, done = sum(sum(source.sizes) for source in sources), 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        if progress:
            progress(done, total)

    return advance


def _label(connection: "DuckDBPyConnection", runs: list[IngestedRun], template: str) -> None:
    wanted = {run.run_id for run in runs}
    labels = {}
    for run_id, model, path, is_folder in connection.execute(
        "select run_id, agent_model, source_path, "
        "source_path in (select folder from run_sources) from runs"
    ).fetchall():
        folder = Path(path) if is_folder else Path(path).parent
        if run_id in wanted and (label := experiment_label(template, model, folder)):
            labels[run_id] = label
    set_experiments(connection, labels)
