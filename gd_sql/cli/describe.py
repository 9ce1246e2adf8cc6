"""The commands that describe runs and check their data."""

from functools import partial
from typing import Annotated

import typer

from gd_sql.analysis import build_table, shown_gold
from gd_sql.analysis.overview.audit import audit_findings
from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Scoring
from gd_sql.warehouse import Warehouse

_ON_A_SCREEN = ("headline", "reconciliation", "omissions_by_cause")
_IN_FULL = (*_ON_A_SCREEN, "pass_k", "distribution", "omissions")
_PARTS = (*_IN_FULL, "unscored", "tool_types", "hotspots", "specimens")
_EXAMPLES = 20


def summary(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Scoring
) -> None:
    """Success, GD, omissions and coverage under both rules.

    Parts: headline, reconciliation, omissions_by_cause; with --all or --out also pass_k,
    distribution, omissions; on request unscored, tool_types, hotspots, specimens.
    """
    printer = printer.whole() if part else printer
    with printer.pooling(warehouse, options) as session:
        usual = list(_ON_A_SCREEN if printer.is_short else _IN_FULL)
        if printer.is_short:
            if session.is_large:  # The causes would take as long as all the rest.
                usual.remove("omissions_by_cause")
            causes = ["first_signs"] if "omissions_by_cause" in usual else []
            session.keep(
                "simulation_scores",
                "check_parity",
                "database_agreement",
                *causes,
                under_each_rule=True,
            )
        others = [name for name in _PARTS if name not in usual]
        printer.parts(partial(build_table, session), part, usual, others=others)


def audit(
    part: Parts = None,
    strict: Annotated[bool, typer.Option("--strict", help="Exit with 1 on any finding.")] = False,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Scoring,
) -> None:
    """Rows that could make a number wrong.

    Parts: audit_counts, audit_findings (the one in CSV and JSON).
    """
    with warehouse.session(**options) as session:
        counts = build_table(session, "audit_counts")
        kinds = sum(row["rows"] > 0 for row in counts.records())
        if part or not printer.is_short:
            printer.parts(
                lambda name: counts if name == "audit_counts" else build_table(session, name),
                part,
                ("audit_counts", "audit_findings"),
                main="audit_findings",
            )
        elif kinds:
            examples = audit_findings(session, each=min(5, _EXAMPLES // kinds))
            printer.tables(counts, shown_gold.marked(session, examples))
        else:
            printer.tables(counts)
    if strict and kinds:
        raise typer.Exit(1)


COMMANDS = (
    summary,
    audit,
)
