"""The demo: synthetic runs taken through the whole pipeline."""

import tempfile
from pathlib import Path
from typing import Annotated

import typer

from gd_sql.analysis import build_table
from gd_sql.cli.console import Printer, say
from gd_sql.errors import GdSqlError
from gd_sql.store import database
from gd_sql.warehouse import Warehouse

_DEMO_RUN = "synthetic-demo"


def demo(
    out: Annotated[Path, typer.Option(help="The folder for the demo's files.")] = Path(
        "warehouse", "demo"
    ),
    db: Annotated[
        Path | None, typer.Option(help="The demo's warehouse. Default: demo.duckdb in that folder.")
    ] = None,
) -> None:
    """Take a small synthetic run through the whole pipeline, in a warehouse of its own."""
    from gd_sql.analysis.diagnosis import specimens
    from gd_sql.cli.synthetic import write_run

    warehouse = Warehouse(db or out / "demo.duckdb")
    if database.exists(warehouse.path):
        with warehouse.session() as session:
            if any(run.run_name != _DEMO_RUN for run in session.runs):
                raise GdSqlError(
                    f"{warehouse.path} holds runs of yours. Name another file with --db."
                )
    say("This run is synthetic: a seeded script made its calls. It says nothing about any model.")
    # The file is not kept, or a later `ingest .` would pool it with real runs.
    with tempfile.TemporaryDirectory(prefix="gd-sql-") as folder:
        write_run(results := Path(folder, f"{_DEMO_RUN}.json"))
        warehouse.ingest(results)
    print()
    with warehouse.session() as session:
        headline, hotspots = (build_table(session, name) for name in ("headline", "hotspots"))
        Printer().tables(headline, hotspots, specimens(session, limit=3))
    warehouse.report(out / "report.html")
    print()
    say(f'See the first specimen: gd-sql show --task 0 --trial 0 --db "{warehouse.path}"')
    say(f"Open the report: {out / 'report.html'}")


COMMANDS = (demo,)
