"""The commands that rank and compare runs."""

from typing import Annotated

import typer

from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Testing
from gd_sql.present.formats import DATA_FORMATS
from gd_sql.warehouse import Warehouse


def leaderboard(*, warehouse: Warehouse, printer: Printer, options: Testing) -> None:
    """Rank the models or experiments of each domain, on the tasks that they share."""
    from gd_sql.analysis.leaderboard import leaderboard as rank
    from gd_sql.present.latex_leaderboard import latex_leaderboard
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
    a: Annotated[str, typer.Argument(help="The baseline: a run or an experiment.")],
    b: Annotated[str, typer.Argument(help="What to compare with it.")],
    part: Parts = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Testing,
) -> None:
    """Whether B differs from A, paired by task.

    Parts: differences, tools, tasks.
    """
    from gd_sql.analysis.comparison import compare_named

    with warehouse.session(**options) as session:
        tables = compare_named(session, a, b)._asdict()
    printer.parts(tables.__getitem__, part, list(tables))


COMMANDS = (leaderboard, compare)
