"""The commands that explain drift."""

from dataclasses import replace
from functools import partial
from typing import Annotated

import typer

from gd_sql.analysis import build_table, diagnosis
from gd_sql.analysis.conversation import conversations, find_simulation
from gd_sql.analysis.shared import settings_in_words
from gd_sql.cli.console import Printer
from gd_sql.cli.options import Scoring, Testing
from gd_sql.errors import QueryError
from gd_sql.present.formats import as_json
from gd_sql.present.transcript import transcript
from gd_sql.store.table import Table
from gd_sql.warehouse import Warehouse

Parts = Annotated[
    list[str] | None,
    typer.Option(
        "--part", metavar="NAME", help="Print only this table, or `all`. May be repeated."
    ),
]
_FINDINGS_SHOWN = 5
_SPECIMENS_SHOWN = 20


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


def stats(part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Testing) -> None:
    """How well each score tells failures from successes.

    Parts: validity, auc (the one in CSV and JSON), early_warning, sensitivity.
    """
    with warehouse.session(**options) as session:
        parts = ("validity", "auc", "early_warning", "sensitivity")
        printer.parts(partial(build_table, session), part, parts, main="auc")


def hotspots(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Scoring
) -> None:
    """The tools and arguments that go wrong most.

    Parts: hotspots, arguments.
    """
    with warehouse.session(**options) as session:
        printer.parts(partial(build_table, session), part, ("hotspots", "arguments"))


def specimens(
    limit: Annotated[
        int, typer.Option(min=0, help="How many to list. 0 lists all.")
    ] = _SPECIMENS_SHOWN,
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Scoring,
) -> None:
    """The conversations that drift, worst loop first."""
    with warehouse.session(**options) as session:
        printer.tables(diagnosis.specimens(session, limit or None))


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


def sequence(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Testing
) -> None:
    """Whether drift grows from task to task within an experiment's trial.

    Parts: trend; on request sequence_steps.
    """
    with warehouse.session(**options) as session:
        printer.parts(partial(build_table, session), part, ("trend",), others=("sequence_steps",))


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


def suspects(
    part: Parts = None, *, warehouse: Warehouse, printer: Printer, options: Scoring
) -> None:
    """Where the task may be at fault rather than the agent.

    Parts: suspect_tasks; on request disagreements.
    """
    with warehouse.session(**options) as session:
        build = partial(build_table, session)
        printer.parts(build, part, ("suspect_tasks",), others=("disagreements",))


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
