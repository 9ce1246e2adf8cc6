"""The commands that test what the scores mean."""

from functools import partial

from gd_sql.analysis import build_table
from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Testing
from gd_sql.warehouse import Warehouse


def stats(part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Testing) -> None:
    """How well each score tells failures from successes.

    Parts: validity, auc (the one in CSV and JSON), early_warning, sensitivity.
    """
    with warehouse.session(**options) as session:
        parts = ("validity", "auc", "early_warning", "sensitivity")
        printer.parts(partial(build_table, session), part, parts, main="auc")


def sequence(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Testing
) -> None:
    """Whether drift grows from task to task within an experiment's trial.

    Parts: trend; on request sequence_steps.
    """
    with warehouse.session(**options) as session:
        printer.parts(partial(build_table, session), part, ("trend",), others=("sequence_steps",))


COMMANDS = (
    stats,
    sequence,
)
