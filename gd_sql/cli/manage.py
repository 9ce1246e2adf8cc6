"""The commands that list and change what a warehouse holds."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from gd_sql.analysis import build_table
from gd_sql.analysis.notes import left_out
from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.cli.console import Printer, remark, say
from gd_sql.cli.options import Parts, Selection
from gd_sql.errors import GdSqlError
from gd_sql.store.meanings import rejection_prefixes
from gd_sql.store.runs import suggestion
from gd_sql.store.session import Session
from gd_sql.store.tool_types import TOOL_TYPES
from gd_sql.warehouse import Warehouse


def runs(*, warehouse: Warehouse, printer: Printer, options: Selection) -> None:
    """List the runs."""
    with warehouse.session(**options) as session:
        printer.tables(build_table(session, "runs"))


def rename(
    run: Annotated[str, typer.Argument(help="The run's name or id, or a glob.")],
    name: Annotated[str | None, typer.Argument(help="Its new name.")] = None,
    experiment: Annotated[str | None, typer.Option(help="Its new experiment.")] = None,
    no_experiment: Annotated[
        bool, typer.Option("--no-experiment", help="Make it its own experiment again.")
    ] = False,
    domain: Annotated[str | None, typer.Option(help="Its new domain.")] = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
) -> None:
    """Change a run's name, experiment or domain."""
    experiment = "" if no_experiment else experiment
    if name is None and experiment is None and domain is None:
        raise GdSqlError("Give a new name, --experiment or --domain.")
    run_ids = warehouse.rename(run, name, experiment=experiment, domain=domain)
    runs(warehouse=warehouse, printer=printer, options={"runs": run_ids})


def remove(
    names: Annotated[list[str], typer.Argument(metavar="RUN...", help="Names, ids or globs.")],
    *,
    warehouse: Warehouse,
) -> None:
    """Delete runs from the warehouse. Their files are not touched."""
    removed = warehouse.remove(*names)
    say(f"Removed {counted(len(removed), 'run')}: {listed(removed, 10)}.")


def tools(
    unknown: Annotated[
        Path | None, typer.Option(help="Write the tools of no known type to this CSV, to fill in.")
    ] = None,
    load: Annotated[Path | None, typer.Option(help="Load tool types from this CSV.")] = None,
    reset: Annotated[
        list[str] | None, typer.Option(metavar="TOOL", help="Take back the type that you gave.")
    ] = None,
    rejection_prefix: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="A result that starts with this is a rejected call."),
    ] = None,
    reset_prefix: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Take back a prefix that you gave.")
    ] = None,
    part: Parts = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Selection,
) -> None:
    """List the tools with their types, type the unknown ones, or say how a call fails.

    Parts: tools, rejections.
    """
    if rejection_prefix or reset_prefix:
        _change_prefixes(warehouse, rejection_prefix or [], reset_prefix or [])
    if reset:
        warehouse.set_tool_types(dict.fromkeys(reset))
    if load:
        say(f"Typed {counted(warehouse.set_tool_types(load), 'tool')}.")
    with warehouse.session(**options) as session:
        if load or reset:
            _point_out_unused(session, "tool_overrides")
            say(left_out(session))
        if unknown:
            if unknown.exists():
                raise GdSqlError(f"{unknown} exists and may hold your work. Name another file.")
            table = session.table(
                "select tool, null as tool_type, sum(calls) as calls, sum(rejected) as rejected, "
                "sum(gold_actions) as gold_actions from tool_usage where tool_type is null "
                "group by tool order by tool"
            )
            advice = (
                f"It has {counted(len(table.rows), 'tool')}. Fill in tool_type "
                f'({", ".join(TOOL_TYPES)}), then run `gd-sql tools --load "{unknown}"`.'
            )
            Printer("csv", unknown).tables(replace(table, notes=[advice]))
        elif not (load or reset or rejection_prefix or reset_prefix):
            printer.parts(partial(build_table, session), part, ("tools", "rejections"))


def _change_prefixes(warehouse: Warehouse, added: list[str], dropped: list[str]) -> None:
    with warehouse.session() as session:
        own = [prefix for prefix, is_users in rejection_prefixes(session.connection) if is_users]
    for prefix in dropped:
        if prefix not in own:
            raise GdSqlError(f'You gave no prefix "{prefix}".{suggestion(prefix, own)}')
    change = warehouse.set_rejection_prefixes([p for p in own if p not in dropped] + added)
    calls = counted(abs(change), "more call" if change > 0 else "call")
    are = "is" if abs(change) == 1 else "are"
    if change:
        say(f"{calls} {are} {'now' if change > 0 else 'no longer'} rejected.")
    else:
        say("As many calls are rejected as before. A prefix must match in letter case too.")


def equivalences(
    load: Annotated[
        Path | None, typer.Option(help="Replace your equivalences with those in this CSV.")
    ] = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
) -> None:
    """List what the effective rule holds equivalent, or load your own."""
    if load:
        warehouse.set_equivalences(load)
    with warehouse.session() as session:
        printer.tables(build_table(session, "equivalences"))
        _point_out_unused(session, "user_equivalences")


def _point_out_unused(session: Session, table: str) -> None:
    """A misspelt tool would otherwise be accepted, and change nothing."""
    used = [tool for (tool,) in session.rows("select distinct tool from run_tools")]
    for (tool,) in session.rows(f"select distinct tool from {table} order by tool"):
        if tool not in used:
            remark(f"No run uses {tool}.{suggestion(tool, used)}")


COMMANDS = (runs, rename, remove, tools, equivalences)
