"""The commands that rank and compare runs."""

from typing import Annotated

import typer

from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Testing
from gd_sql.warehouse import Warehouse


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


COMMANDS = (compare,)
