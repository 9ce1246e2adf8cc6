"""The command that prints conversations."""

from typing import Annotated

import typer

from gd_sql.analysis.conversation import conversations, find_simulation
from gd_sql.analysis.shared import settings_in_words
from gd_sql.cli.console import Printer
from gd_sql.cli.options import Scoring
from gd_sql.errors import QueryError
from gd_sql.present.formats import as_json
from gd_sql.present.transcript import transcript
from gd_sql.warehouse import Warehouse


def show(
    simulation: Annotated[
        str | None, typer.Argument(help="An id or its start, a position from 1, or TASK:TRIAL.")
    ] = None,
    task: Annotated[str | None, typer.Option(help="The task's id.")] = None,
    trial: Annotated[int | None, typer.Option(help="The trial's number.")] = None,
    reasoning: Annotated[bool, typer.Option("--reasoning", help="Show reasoning too.")] = False,
    full: Annotated[bool, typer.Option("--full", help="Show tool results whole.")] = False,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Scoring,
) -> None:
    """One conversation, with each write marked and diffed against gold."""
    if printer.style not in ("table", "json"):
        raise QueryError("A conversation comes as --format table or json.")
    with warehouse.session(**options) as session:
        run_id, key = find_simulation(session, simulation, task, trial)
        session.narrow([run for run in session.runs if run.run_id == run_id], key)
        found = conversations(session, [key])
        settings = settings_in_words(session)
    if not found:
        raise QueryError("That simulation's task is left out by --exclude-task.")
    if printer.style == "json":
        printer.write(as_json(found))
    else:
        printer.write(
            transcript(found[0], settings, printer.blocks, reasoning=reasoning, full=full)
        )


COMMANDS = (show,)
