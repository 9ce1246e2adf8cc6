"""The commands that write files for people and for other tools."""

from pathlib import Path
from typing import Annotated

import typer

from gd_sql.analysis.notes import left_out
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.cli.console import say
from gd_sql.cli.options import Testing
from gd_sql.warehouse import Warehouse

Baseline = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="The run, experiment or model that the others are compared with."
    ),
]


def report(
    out: Annotated[Path, typer.Option(help="The page to write. A .md file gets Markdown.")] = Path(
        "warehouse", "report.html"
    ),
    baseline: Baseline = None,
    *,
    warehouse: Warehouse,
    options: Testing,
) -> None:
    """Write the whole analysis as one page that works offline."""
    warehouse.report(out, baseline=baseline, **options)
    say(f"Wrote the report to {out}.")


def figures(
    out: Annotated[Path, typer.Option(help="The folder to write to.")] = Path(
        "warehouse", "figures"
    ),
    formats: Annotated[
        list[str] | None,
        typer.Option("--format", metavar="pdf|svg|png", help="Default: pdf. May be repeated."),
    ] = None,
    simulation: Annotated[
        str | None,
        typer.Option(
            help="The conversation to draw, as in `show`. Default: a failure that starts well."
        ),
    ] = None,
    bare: Annotated[
        bool,
        typer.Option("--bare", help="Leave out titles and footers, for a figure with a caption."),
    ] = False,
    baseline: Baseline = None,
    *,
    warehouse: Warehouse,
    options: Testing,
) -> None:
    """Write the figures for a paper."""
    paths = warehouse.figures(
        out, formats or ["pdf"], simulation=simulation, bare=bare, baseline=baseline, **options
    )
    say(f"Wrote {counted(len(paths), 'file')} to {out}: {listed(path.name for path in paths)}.")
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
    [readme] = manifest["readme"]
    say(
        f"Wrote {counted(len(manifest['files']), 'Parquet file')} to {out}. {readme} says which to "
        "start from, and manifest.json explains their columns."
    )


COMMANDS = (
    report,
    figures,
    export,
)
