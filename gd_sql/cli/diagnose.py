"""The commands that say what goes wrong, and where."""

from functools import partial
from typing import Annotated

import typer

from gd_sql.analysis import build_table
from gd_sql.analysis.diagnosis import leads
from gd_sql.analysis.pools import pooled_domains
from gd_sql.analysis.shown_gold import marked
from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Scoring, Testing
from gd_sql.present.formats import DATA_FORMATS
from gd_sql.warehouse import Warehouse

_SPECIMENS_SHOWN = 20
_POOLED = "The runs of a domain are pooled. `--by experiment` or `--by model` keeps them apart."


def causes(part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Testing) -> None:
    """Why the failures failed, commonest cause first, and what the reward misses.

    Parts: causes (the one in CSV and JSON), causes_by_domain, leading_causes, missed_harm,
    omissions_by_cause.
    """
    with warehouse.session(**options) as session:
        split = ["causes_by_domain", "leading_causes"]
        is_split = printer.is_short and bool(pooled_domains(session))
        usual, others = (split, ["causes"]) if is_split else (["causes"], split)
        printer.parts(
            partial(build_table, session),
            part,
            [*usual, "missed_harm"],
            others=[*others, "omissions_by_cause"],
        )


def hotspots(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Scoring
) -> None:
    """The tools and arguments that go wrong in the most failures, and how.

    Parts: hotspots, arguments. In CSV and JSON, hotspots has a row for each outcome.
    """
    for_people = {} if printer.style in DATA_FORMATS else {"hotspots": "tool_hotspots"}
    with warehouse.session(**options) as session:
        is_pooled = printer.is_short and not part and bool(pooled_domains(session))
        with session.using(by="domain" if is_pooled else session.settings["by"]):
            printer.parts(
                lambda name: build_table(session, for_people.get(name, name)),
                part,
                ("hotspots", "arguments"),
                closing=[_POOLED] if is_pooled else [],
            )


def specimens(
    limit: Annotated[
        int | None, typer.Option(min=0, help="How many to list. 0 lists all. Default: 20.")
    ] = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Scoring,
) -> None:
    """The conversations that drift, worst loop first."""
    usual = None if printer.is_whole else _SPECIMENS_SHOWN
    with warehouse.session(**options) as session:
        table = marked(session, leads.specimens(session, usual if limit is None else limit or None))
    (printer if limit is None else printer.whole()).tables(table)


def suspects(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Scoring
) -> None:
    """Where the task or the reward may be at fault rather than the agent.

    Parts: suspect_tasks, missed_harm; on request disagreements.
    """
    with warehouse.session(**options) as session:
        build = partial(build_table, session)
        printer.parts(build, part, ("suspect_tasks", "missed_harm"), others=("disagreements",))


COMMANDS = (causes, hotspots, specimens, suspects)
