"""The commands that rank and compare runs."""

from typing import Annotated

import typer

from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Testing
from gd_sql.errors import QueryError
from gd_sql.present.formats import DATA_FORMATS
from gd_sql.store.table import Table
from gd_sql.warehouse import Warehouse


def leaderboard(*, warehouse: Warehouse, printer: Printer, options: Testing) -> None:
    """Rank the models or experiments of each domain, on the tasks that they share."""
    from gd_sql.analysis.comparison.leaderboard import leaderboard as rank
    from gd_sql.present.latex.leaderboard import latex_leaderboard
    from gd_sql.present.leaderboard import details, domains_of, overview

    with warehouse.session(**options) as session:
        table = rank(session)
    if printer.style in DATA_FORMATS:
        printer.tables(table)
    elif printer.style == "latex":
        printer.write(latex_leaderboard(table))
    elif len(domains_of(table)) > 1:
        printer.tables(overview(table), details(table))
    else:
        printer.tables(details(table).answering(table.answer))


def compare(
    a: Annotated[
        str, typer.Argument(help="The baseline: a run, an experiment, a model or a results file.")
    ],
    b: Annotated[list[str], typer.Argument(help="One or more candidates to compare with it.")],
    part: Parts = None,
    detect: Annotated[
        float | None,
        typer.Option(metavar="X", help="Plan trials for this change in success. Default: 0.05."),
    ] = None,
    is_gate: Annotated[
        bool,
        typer.Option(
            "--gate", help="For CI: exit 3 if B is worse, and 4 if it lacks tasks or has too few."
        ),
    ] = False,
    tolerance: Annotated[
        float | None,
        typer.Option(metavar="X", help="How much worse --gate allows, such as 0.05. Default: 0."),
    ] = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Testing,
) -> None:
    """Whether each B differs from A, paired by task.

    Parts: verdicts, differences, causes, tasks, tools, missing, and with --gate also gate.
    """
    from gd_sql.analysis import comparison
    from gd_sql.analysis.comparison.gate import check_tolerance, gate
    from gd_sql.analysis.comparison.opening import opened

    if tolerance is not None and not is_gate:
        raise QueryError("--tolerance needs --gate.")
    check_tolerance(tolerance or 0.0)
    with opened(warehouse.path, [a, *b], options) as (session, pairs):
        compared = comparison.compare(session, pairs, detect)
    tables: dict[str, Table] = compared._asdict()
    status, main = 0, "differences"
    if is_gate:
        status, tables["gate"] = gate(compared, tolerance or 0.0)
        usual, main = ["gate", "tasks", "causes"] if len(b) == 1 else ["gate"], "gate"
    elif len(b) > 1:
        usual = ["verdicts", "differences"]
    else:
        # One verdict needs no table: its sentence opens the differences.
        usual = ["differences", "tasks", "causes", "tools"]
        tables["differences"] = compared.differences.answering(compared.verdicts.answer)
    if printer.style == "markdown" and not (part or printer.is_whole):
        # A comment on a pull request should be short.
        tables["tasks"] = compared.tasks.brief or compared.tasks
    usual = [name for name in usual if tables[name].rows or name == usual[0]]
    others = [name for name in tables if name not in usual]
    printer.parts(tables.__getitem__, part, usual, main=main, others=others)
    if status:
        raise typer.Exit(status)


COMMANDS = (leaderboard, compare)
