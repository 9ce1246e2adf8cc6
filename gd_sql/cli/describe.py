"""The commands that describe runs and check their data."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from gd_sql.analysis import build_table
from gd_sql.cli.console import Printer
from gd_sql.cli.options import Parts, Scoring
from gd_sql.store.table import Table
from gd_sql.warehouse import Warehouse

_FINDINGS_SHOWN = 5


def summary(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Scoring
) -> None:
    """Success, GD, omissions and coverage under both rules.

    Parts: headline, pass_k, reconciliation, distribution, omissions; on request unscored,
    tool_types, hotspots, specimens.
    """
    with warehouse.session(**options) as session:
        printer.parts(
            partial(build_table, session),
            part,
            ("headline", "pass_k", "reconciliation", "distribution", "omissions"),
            others=("unscored", "tool_types", "hotspots", "specimens"),
        )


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
        tables = {name: build_table(session, name) for name in ("audit_counts", "audit_findings")}
    if printer.style == "table" and not part:
        tables["audit_findings"] = _first_of_each_kind(tables["audit_findings"])
    printer.parts(tables.__getitem__, part, list(tables), main="audit_findings")
    if strict and tables["audit_findings"].rows:
        raise typer.Exit(1)


def _first_of_each_kind(findings: Table) -> Table:
    kinds = [row[0] for row in findings.rows]
    rows = [
        row
        for index, row in enumerate(findings.rows)
        if index < _FINDINGS_SHOWN or kinds[index - _FINDINGS_SHOWN] != row[0]
    ]
    note = f"The first {_FINDINGS_SHOWN} of each kind. --part audit_findings lists all."
    return replace(findings, rows=rows, notes=[note] if len(rows) < len(kinds) else [])


COMMANDS = (
    summary,
    audit,
)
