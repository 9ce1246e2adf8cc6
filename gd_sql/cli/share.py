"""The commands that hand results to SQL, to people and to other tools."""

from pathlib import Path
from typing import Annotated

import typer

from gd_sql.analysis.shared import counted, left_out
from gd_sql.cli.console import Printer, say
from gd_sql.cli.options import Scoring, Testing
from gd_sql.store.querying import user_query
from gd_sql.store.session import Options
from gd_sql.warehouse import Warehouse


def query(
    sql: Annotated[str, typer.Argument(help="The SQL to run.")],
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Scoring,
) -> None:
    """Run SQL on the warehouse, read-only."""
    with warehouse.session(**options) as session, user_query(session, sql) as statement:
        table = session.table(statement)
    printer.tables(table)


def schema(
    relation: Annotated[str | None, typer.Argument(help="A table or view.")] = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
) -> None:
    """List the tables and views, or show one's grain, columns and lineage."""
    from gd_sql.analysis import reference

    with warehouse.session() as session:
        table = reference.columns(session, relation) if relation else reference.relations(session)
    printer.tables(table)


def shell(*, warehouse: Warehouse, options: Scoring) -> None:
    """Open the DuckDB shell on the warehouse, read-only."""
    from gd_sql.cli.shell import run_shell

    with warehouse.session(**options) as session:
        setup = session.setup
    raise typer.Exit(run_shell(warehouse.path, setup))


def report(
    out: Annotated[Path, typer.Option(help="The page to write. A .md file gets Markdown.")] = Path(
        "warehouse", "report.html"
    ),
    *,
    warehouse: Warehouse,
    options: Testing,
) -> None:
    """Write the whole analysis as one page that works offline."""
    warehouse.report(out, **options)
    say(f"Wrote {out}")
    _say_coverage(warehouse, options)


def figures(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path(
        "warehouse", "figures"
    ),
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", metavar="pdf|svg|png", help="Default: pdf. May be repeated."),
    ] = None,
    simulation: Annotated[
        str | None, typer.Option(help="The specimen to draw, as in `show`. Default: the first.")
    ] = None,
    *,
    warehouse: Warehouse,
    options: Scoring,
) -> None:
    """Write the figures for a paper."""
    for path in warehouse.figures(out, formats or ["pdf"], simulation=simulation, **options):
        say(f"Wrote {path}")
    _say_coverage(warehouse, options)


def _say_coverage(warehouse: Warehouse, options: Options) -> None:
    with warehouse.session(**options) as session:
        say(left_out(session))


def export(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path(
        "warehouse", "export"
    ),
    partition_by_run: Annotated[
        bool, typer.Option("--partition-by-run", help="A folder per relation, a file per run.")
    ] = False,
    *,
    warehouse: Warehouse,
    options: Testing,
) -> None:
    """Write the tables, views and statistics as Parquet."""
    manifest = warehouse.export(out, partition_by_run=partition_by_run, **options)
    say(f"Wrote {counted(len(manifest['files']), 'Parquet file')} and manifest.json to {out}")
