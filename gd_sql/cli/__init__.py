"""The gd-sql command. Commands import what they need when they run, to start quickly."""

import sys
from typing import Annotated

import typer

from gd_sql._version import __version__
from gd_sql.cli import (
    compare,
    demo,
    describe,
    diagnose,
    load,
    manage,
    query,
    share,
    show,
    statistics,
)
from gd_sql.cli.console import complain, prepare_streams
from gd_sql.cli.options import with_shared_options
from gd_sql.cli.start_up import trim_start_up
from gd_sql.errors import GdSqlError

COMMANDS = {
    "Load": (*demo.COMMANDS, *load.COMMANDS),
    "Which run is best, and did a fix help": compare.COMMANDS,
    "Why it fails": (*diagnose.COMMANDS, *show.COMMANDS),
    "Describe and test": (*describe.COMMANDS, *statistics.COMMANDS),
    "Query and share": (*query.COMMANDS, *share.COMMANDS),
    "Manage": manage.COMMANDS,
}


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"gd-sql {__version__}")
        raise typer.Exit


def _top_level(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Measure goal drift in tau2-bench runs. Start with `gd-sql demo` or `gd-sql ingest PATH`."""


def build_app(invoked: str | None = None) -> typer.Typer:
    """If `invoked` names a command, only that one is built."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_top_level)
    commands = [(panel, command) for panel, group in COMMANDS.items() for command in group]
    for panel, command in [pair for pair in commands if pair[1].__name__ == invoked] or commands:
        app.command(rich_help_panel=panel)(with_shared_options(command))
    return app


def run(arguments: list[str]) -> int:
    """Run one command in this process, and return its exit status."""
    prepare_streams()
    try:
        # Left to itself on Windows, the parser would expand * in SQL and in run patterns.
        build_app(arguments[0] if arguments else None)(arguments, prog_name="gd-sql")
    except SystemExit as end:
        return int(end.code or 0)
    except GdSqlError as error:
        complain(error)
        return 1
    return 0


def main() -> None:
    trim_start_up(sys.argv[1] if sys.argv[1:] else None)
    sys.exit(run(sys.argv[1:]))
