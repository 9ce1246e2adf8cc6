"""The commands that hand the warehouse to SQL."""

from typing import Annotated

import typer

from gd_sql.cli.console import Printer
from gd_sql.cli.options import Scoring
from gd_sql.warehouse import Warehouse


def query(
    sql: Annotated[str, typer.Argument(help="The SQL to run.")],
    *,
    warehouse: Warehouse,
    printer: Printer,
    options: Scoring,
) -> None:
    """Run SQL on the warehouse, read-only."""
    from gd_sql.store.querying import user_query

    with warehouse.session(**options) as session, user_query(session, sql) as statement:
        table = session.table(statement)
    printer.tables(table)


def schema(
    relation: Annotated[str | None, typer.Argument(help="A table or view.")] = None,
    *,
    warehouse: Warehouse,
    printer: Printer,
) -> None:
    """List the tables and views, or show one's grain, columns and lineage."""
    from gd_sql.analysis.overview import reference

    with warehouse.session() as session:
        table = reference.columns(session, relation) if relation else reference.relations(session)
    printer.tables(table)


def shell(*, warehouse: Warehouse, options: Scoring) -> None:
    """Open the DuckDB shell on the warehouse, read-only."""
    from gd_sql.cli.shell import run_shell

    with warehouse.session(**options) as session:
        setup = session.setup
    raise typer.Exit(run_shell(warehouse.path, setup))


COMMANDS = (
    query,
    schema,
    shell,
)
