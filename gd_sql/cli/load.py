"""The command that puts runs in a warehouse."""

from collections import Counter
from typing import Annotated

import typer

from gd_sql.analysis import build_table, shown_gold
from gd_sql.analysis.diagnosis.cause_totals import why_failures_fail
from gd_sql.analysis.overview.headline import pooled_headlines
from gd_sql.analysis.pools import MOST_GROUPS
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.cli.console import Printer, complain, progress_bar
from gd_sql.cli.options import Formula
from gd_sql.errors import GdSqlError
from gd_sql.ingest.outcomes import IngestedRun, IngestReport, Status
from gd_sql.store import database
from gd_sql.store.session import Options, Session
from gd_sql.store.table import Table
from gd_sql.warehouse import Warehouse

_LISTED_FILES = 3
_OUTCOMES: dict[Status, str] = {
    "added": "added {runs} ({simulations})",
    "replaced": "replaced {runs} ({simulations})",
    "refreshed": "read {runs} again with this version",
    "moved": "found {runs} in a new place",
    "unchanged": "left {runs} unchanged",
    "copy": "passed over {files} already in a run",
}


def ingest(
    paths: Annotated[list[str], typer.Argument(help="Results files, folders or globs.")],
    experiment: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Label these runs as one experiment. {model} and {folder} stand for each run's "
            "agent model and folder.",
        ),
    ] = None,
    encoding: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The files' text encoding, such as gbk or utf-16. Default: UTF-8."
        ),
    ] = None,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Reading processes. Default: the cores, up to 8.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Read on this Dask cluster.")
    ] = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Formula,
) -> None:
    """Load results files, and print each run's headline."""
    from gd_sql.ingest import pipeline

    with database.opened(warehouse.path) as file:
        with progress_bar() as progress:
            report = pipeline.ingest(
                file, paths, experiment, workers, scheduler, progress, encoding
            )
        try:
            if report.runs:
                _print_outcome(file, report, printer, options, is_labelled=bool(experiment))
            else:
                printer.remarks(_skipped(report, printer))
        finally:
            for error in report.errors:
                complain(error)
    if report.errors:
        raise typer.Exit(1)
    if not report.runs:
        raise GdSqlError("No run was found.")


def _print_outcome(
    file: database.WarehouseFile,
    report: IngestReport,
    printer: Printer,
    options: Options,
    *,
    is_labelled: bool,
) -> None:
    run_ids = list(dict.fromkeys(run.run_id for run in report.runs))
    is_pooled = printer.is_short and len(run_ids) > MOST_GROUPS
    chosen: Options = {**options, "by": "domain" if is_pooled else "run", "runs": run_ids}
    closing = [*_files(report, printer), *_skipped(report, printer)]
    session = Session(file.for_reading(), chosen)
    if is_labelled:
        labels = sorted({run.experiment for run in session.runs})
        kind = "experiment" if len(labels) == 1 else "experiments"
        closing.append(f"These runs are now in the {kind} {listed(labels, _LISTED_FILES)}.")
    if is_pooled:
        closing.append("The runs are pooled by domain. `gd-sql runs` lists them.")
    with session.alongside(why_failures_fail) as causes:
        table = _headlines(session, is_pooled=is_pooled)
        audit = build_table(session, "audit_counts")
        closing += filter(None, [causes()])
    if any(row["rows"] for row in audit.records()):
        closing.append(f"{audit.answer} `gd-sql audit` lists them.")
    printer.tables(table.answering(f"{_outcome(report)} {table.answer}"), closing=closing)


def _headlines(session: Session, *, is_pooled: bool) -> Table:
    if is_pooled:
        return shown_gold.marked(session, pooled_headlines(session))
    return build_table(session, "run_headlines")


def _outcome(report: IngestReport) -> str:
    files = Counter(run.status for run in report.runs)
    said = [
        words.format(
            runs=counted(files[status], "run"),
            files=counted(files[status], "file"),
            simulations=counted(
                sum(run.simulations for run in report.runs if run.status == status), "simulation"
            ),
        )
        for status, words in _OUTCOMES.items()
        if status in files
    ]
    if report.refreshed:
        said.append(f"brought {counted(len(report.refreshed), 'older run')} up to date")
    if report.errors:
        said.append(f"could not read {counted(len(report.errors), 'file')}")
    return f"{listed(said).capitalize()}."


def _files(report: IngestReport, printer: Printer) -> list[str]:
    """What became of each file. A screen names only those whose fate may be a surprise."""
    if printer.is_whole:
        return [_file_in_words(run) for run in report.runs]
    notable = [run for run in report.runs if run.status in ("replaced", "copy")]
    lines = [_file_in_words(run) for run in notable[:_LISTED_FILES]]
    if more := len(notable) - len(lines):
        lines.append(f"... and {counted(more, 'more file')} replaced or passed over.")
    return lines


def _file_in_words(run: IngestedRun) -> str:
    if run.status == "copy":
        return f"already in {run.run_name}, not counted again: {run.path}"
    size = counted(run.simulations, "simulation")
    if run.status == "replaced" and run.simulations != run.simulations_before:
        size += f", was {run.simulations_before:,}"
    return f"{run.status} {run.run_name} ({size}): {run.path}"


def _skipped(report: IngestReport, printer: Printer) -> list[str]:
    if printer.is_whole or len(report.skipped) <= 1:
        return [f"Skipped {skipped}" for skipped in report.skipped]
    return [f"Skipped {len(report.skipped):,} files that hold no results. `--all` names them."]


COMMANDS = (ingest,)
