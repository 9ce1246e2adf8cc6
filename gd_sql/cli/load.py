"""The command that puts runs in a warehouse."""

from typing import Annotated

import typer

from gd_sql.analysis import build_table
from gd_sql.analysis.shared import counted
from gd_sql.cli.console import Printer, complain, progress_bar, remark, say
from gd_sql.cli.options import Formula
from gd_sql.errors import GdSqlError
from gd_sql.ingest.outcomes import IngestedRun, IngestReport
from gd_sql.present.formats import DATA_FORMATS
from gd_sql.store.session import Options
from gd_sql.warehouse import Warehouse

_LISTED_FILES = 50


def ingest(
    paths: Annotated[list[str], typer.Argument(help="Results files, folders or globs.")],
    experiment: Annotated[
        str | None, typer.Option(metavar="NAME", help="Label these runs as one experiment.")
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
    from gd_sql.ingest.executors import default_workers

    with progress_bar() as progress:
        report = warehouse.ingest(
            paths,
            experiment=experiment,
            workers=workers or default_workers(),
            scheduler=scheduler,
            progress=progress,
            strict=False,
        )
    if experiment and report.runs:
        remark(f"These runs are now in the experiment {experiment}.")
    try:
        _print_outcome(warehouse, report, printer, options)
    finally:
        for error in report.errors:
            complain(error)
    if report.errors:
        raise typer.Exit(1)
    if not report.runs:
        raise GdSqlError("No run was found.")


def _outcome_in_words(run: IngestedRun) -> str:
    if run.status == "copy":
        return f"already in {run.run_name}, not counted again: {run.path}"
    size = counted(run.simulations, "simulation")
    if run.status == "replaced" and run.simulations != run.simulations_before:
        size += f", was {run.simulations_before:,}"
    return f"{run.status} {run.run_name} ({size}): {run.path}"


def _print_outcome(
    warehouse: Warehouse, report: IngestReport, printer: Printer, options: Options
) -> None:
    tell = say if printer.style not in DATA_FORMATS else remark
    lines = [_outcome_in_words(run) for run in report.runs]
    if len(lines) > _LISTED_FILES:
        lines[_LISTED_FILES:] = [f"... and {counted(len(lines) - _LISTED_FILES, 'more file')}"]
    for line in [*lines, *(f"skipped {skipped}" for skipped in report.skipped)]:
        tell(line)
    if not report.runs:
        return
    tell("")
    chosen: Options = {**options, "by": "run", "runs": [run.run_id for run in report.runs]}
    with warehouse.session(**chosen) as session:
        printer.tables(build_table(session, "run_headlines"))
        findings = [row for row in build_table(session, "audit_counts").records() if row["rows"]]
    for row in findings:
        tell(f"audit: {row['meaning']}: {row['rows']:,}")
    if findings:
        tell("`gd-sql audit` lists them.")


COMMANDS = (ingest,)
