"""The demo: synthetic runs taken through the whole pipeline."""

from pathlib import Path
from typing import Annotated

import typer

from gd_sql.analysis import build_table
from gd_sql.cli.console import Printer
from gd_sql.errors import GdSqlError
from gd_sql.store import database
from gd_sql.store.drafts import scratch_folder
from gd_sql.warehouse import Warehouse

_SYNTHETIC = "These runs are synthetic: a seeded script made their calls, not a model."


def demo(
    out: Annotated[Path, typer.Option(help="The folder for the demo's files.")] = Path(
        "warehouse", "demo"
    ),
    db: Annotated[
        Path | None, typer.Option(help="The demo's warehouse. Default: demo.duckdb in that folder.")
    ] = None,
) -> None:
    """Take synthetic runs through the whole pipeline, in a warehouse of their own."""
    from gd_sql.present.leaderboard import overview

    warehouse = Warehouse(db or out / "demo.duckdb")
    load_runs(warehouse)
    warehouse.report(out / "report.html")
    with warehouse.session() as session:
        ranking = overview(build_table(session, "leaderboard"))
        causes = build_table(session, "causes_by_domain")
    on_demo = f'--db "{warehouse.path}"'
    Printer().whole().tables(
        ranking.answering(f"{_SYNTHETIC} {ranking.answer}"),
        (causes.brief or causes).answering(causes.answer),
        closing=[
            f"Read a failure: `gd-sql show 0:0 --run synthetic-small_retail {on_demo}`",
            f"Try any command on these runs by adding `{on_demo}`.",
            f"Open the report: {out / 'report.html'}",
        ],
    )


def load_runs(warehouse: Warehouse) -> None:
    """An earlier demo's runs are replaced, but never the user's."""
    from gd_sql.cli.synthetic import MODELS, PREFIX, write_demo_runs

    if database.exists(warehouse.path):
        with warehouse.session() as session:
            earlier = session.runs
        names = [name for run in earlier for name in (run.run_name, run.agent_model or "")]
        if not all(name.startswith(PREFIX) for name in names):
            raise GdSqlError(f"{warehouse.path} holds runs of yours. Name another file with --db.")
        warehouse.remove(*(run.run_id for run in earlier))
    # The files are not kept, or a later `ingest .` would pool them with real runs.
    with scratch_folder() as folder:
        write_demo_runs(folder)
        for model in MODELS:
            warehouse.ingest(sorted(folder.glob(f"{model.name}_*")), experiment=model.name)


COMMANDS = (demo,)
