"""The command that prints conversations."""

from typing import Annotated

import typer

from gd_sql.cli.console import Printer
from gd_sql.cli.options import Scoring
from gd_sql.errors import QueryError
from gd_sql.present.formats import as_json
from gd_sql.warehouse import Warehouse


def show(
    simulation: Annotated[
        str | None, typer.Argument(help="An id or its start, a position from 1, or TASK:TRIAL.")
    ] = None,
    task: Annotated[str | None, typer.Option(help="The task's id.")] = None,
    trial: Annotated[int | None, typer.Option(help="The trial's number.")] = None,
    against: Annotated[
        str | None,
        typer.Option(
            metavar="OTHER",
            help="Align its calls with those of another trial of the task: a simulation, a run, "
            "or `passing` for one that succeeded.",
        ),
    ] = None,
    reasoning: Annotated[bool, typer.Option("--reasoning", help="Show reasoning too.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Show tool results whole.")] = False,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Scoring,
) -> None:
    """One conversation: why it failed, where it turned, and each write beside its gold."""
    from gd_sql.present.viewing import view

    if printer.style not in ("table", "json"):
        raise QueryError("A conversation comes as --format table or json.")
    found = view(
        warehouse.path,
        options,
        simulation,
        task=task,
        trial=trial,
        against=against,
        reasoning=reasoning,
        full=full or printer.is_whole,
    )
    printer.write(
        as_json(found.records()) if printer.style == "json" else found.text(printer.blocks)
    )


COMMANDS = (show,)
