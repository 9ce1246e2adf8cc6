"""The list of commands. They import what they need when they run, to start quickly."""

import math
import os
from collections.abc import Callable
from functools import wraps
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
from gd_sql.errors import GdSqlError
from gd_sql.store.quoting import require_text

_TOO_LARGE = 10**18

COMMANDS: dict[str, tuple[Callable[..., None], ...]] = {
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


def _with_sane_numbers(command: Callable[..., None]) -> Callable[..., None]:
    """One check for every option, so that no number overflows in DuckDB or NumPy."""

    @wraps(command)
    def checked(**given: object) -> None:
        for name, value in given.items():
            if isinstance(value, float) and not math.isfinite(value):
                raise typer.BadParameter(f"{value} is not a finite number.")
            # A seed is not a quantity, and NumPy takes one of any length.
            if isinstance(value, int | float) and abs(value) >= _TOO_LARGE and name != "seed":
                raise typer.BadParameter(f"{value} is too large.")
        command(**given)

    return checked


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
        app.command(rich_help_panel=panel)(_with_sane_numbers(with_shared_options(command)))
    return app


def run(arguments: list[str]) -> int:
    """Run one command in this process, and return its exit status."""
    prepare_streams()
    try:
        for argument in arguments:
            # A file with such a name is reported by the command, which goes on to the others.
            if not os.path.lexists(argument):
                require_text(argument)
        # Left to itself on Windows, the parser would expand * in SQL and in run patterns.
        build_app(arguments[0] if arguments else None)(arguments, prog_name="gd-sql")
    except SystemExit as end:
        return int(end.code or 0)
    except (GdSqlError, OSError) as error:
        complain(error)
        return 1
    except MemoryError:
        complain(GdSqlError("Out of memory. Select fewer runs, or ask for less."))
        return 1
    return 0
