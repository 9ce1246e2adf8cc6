"""The commands that test what the scores mean."""

from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from gd_sql.analysis import build_table
from gd_sql.analysis.pools import by_domain_unless_told, pooled_domains
from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Testing
from gd_sql.present.formats import DATA_FORMATS
from gd_sql.store.table import Table
from gd_sql.warehouse import Warehouse


def stats(part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Testing) -> None:
    """How well each score tells failures from successes.

    Parts: auc (the one in CSV and JSON), validity, early_warning; on request sensitivity.
    """
    is_screen = printer.is_short and not part
    with warehouse.session(**options) as session:

        def build(name: str) -> Table:
            if name != "validity" or printer.style in DATA_FORMATS:
                return build_table(session, name)
            narrow = build_table(session, "validity_side_by_side")
            return narrow if printer.style == "latex" else replace(narrow, shown=()).briefly(narrow)

        # A screen has room for each domain's pool, but not for its runs beside it.
        is_pooled = is_screen and pooled_domains(session)
        with by_domain_unless_told(session) if is_pooled else nullcontext():
            parts = ("auc", "validity", "early_warning")
            closing = ["`--part auc` has every score and run."] if is_screen else []
            printer.parts(build, part, parts, others=("sensitivity",), closing=closing)


def sequence(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Testing
) -> None:
    """Whether drift grows from task to task within an experiment's trial.

    Parts: trend; on request sequence_steps.
    """
    with warehouse.session(**options) as session:
        printer.parts(partial(build_table, session), part, ("trend",), others=("sequence_steps",))


def dynamics(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Testing
) -> None:
    """Whether drift builds up within a conversation, and whether the agent recovers.

    Parts: dynamics (the one in CSV and JSON), recovery; on request error_by_turn.
    """
    with warehouse.session(**options) as session:
        parts = ("dynamics", "recovery")
        printer.parts(partial(build_table, session), part, parts, others=("error_by_turn",))


COMMANDS = (
    stats,
    sequence,
    dynamics,
)
