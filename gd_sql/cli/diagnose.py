"""The commands that say what goes wrong, and where."""

from functools import partial
from typing import Annotated

import typer

from gd_sql.analysis import build_table, diagnosis
from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Scoring
from gd_sql.warehouse import Warehouse

_SPECIMENS_SHOWN = 20


def hotspots(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Scoring
) -> None:
    """The tools and arguments that go wrong most.

    Parts: hotspots, arguments.
    """
    with warehouse.session(**options) as session:
        printer.parts(partial(build_table, session), part, ("hotspots", "arguments"))


def specimens(
    limit: Annotated[
        int, typer.Option(min=0, help="How many to list. 0 lists all.")
    ] = _SPECIMENS_SHOWN,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Scoring,
) -> None:
    """The conversations that drift, worst loop first."""
    with warehouse.session(**options) as session:
        printer.tables(diagnosis.specimens(session, limit or None))


def suspects(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Scoring
) -> None:
    """Where the task may be at fault rather than the agent.

    Parts: suspect_tasks; on request disagreements.
    """
    with warehouse.session(**options) as session:
        build = partial(build_table, session)
        printer.parts(build, part, ("suspect_tasks",), others=("disagreements",))


COMMANDS = (
    hotspots,
    specimens,
    suspects,
)
