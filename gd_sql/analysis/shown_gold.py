"""Marking the runs whose agent was shown the gold, wherever a table lists them."""

from dataclasses import replace

from gd_sql.analysis.words.groups import POOLED
from gd_sql.store.session import Session
from gd_sql.store.table import Table

WARNING = "The agent was shown the gold actions, so its scores say little about the model."
_NOTE = (
    "* Holds simulations whose agent was shown the gold actions, so its scores say little "
    "about the model."
)


def marked(session: Session, table: Table) -> Table:
    """Star each row whose run was shown the gold, or whose group pools such a run."""
    runs = [run for run in session.runs if run.was_shown_gold]
    column = next((name for name in ("run_name", "group_name") if name in table.columns), None)
    if not runs or not column or table.starred:
        return table
    by = "run" if column == "run_name" else session.settings["by"]
    labels: set[tuple[str, str | None]] = set()
    for run in runs:
        own = {"run": run.run_name, "model": run.agent_model}.get(by) or run.experiment
        for name in (own, POOLED) if column == "group_name" else (own,):
            labels.add((name, run.domain))
    names = {name for name, _ in labels}

    def star(table: Table) -> Table:
        starred = frozenset(
            place
            for place, row in enumerate(table.records())
            if row.get(column) in names
            and ("domain" not in row or (row[column], row["domain"]) in labels)
        )
        return replace(table, starred=starred, notes=[*table.notes, _NOTE]) if starred else table

    return replace(star(table), brief=table.brief and star(table.brief))
