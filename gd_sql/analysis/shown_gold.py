"""Marking the runs whose agent was shown the gold, wherever a table lists them."""

from dataclasses import replace

from gd_sql.analysis.words.groups import ALL_DOMAINS
from gd_sql.store.session import Session
from gd_sql.store.table import Table

WARNING = "The agent was shown the gold actions, so its scores say little about the model."
_NOTE = (
    "* Holds simulations whose agent was shown the gold actions, so its scores say little "
    "about the model."
)
# The columns that can name a row, and how each groups the runs. For group_name the session says.
_NAMING = {"run_name": ("run",), "group_name": (), "experiment": ("experiment",)}


def marked(session: Session, table: Table) -> Table:
    """Star each row whose run was shown the gold, or whose group pools such a run."""
    runs = [run for run in session.runs if run.was_shown_gold]
    column = next((name for name in _NAMING if name in table.columns), None)
    if not runs or not column or table.starred:
        return table
    # A table of groups may pool a domain, whatever the session's setting.
    groupings = _NAMING[column] or (session.settings["by"], "domain")
    labels = {
        (run.group(by), domain)
        for run in runs
        for by in groupings
        for domain in (run.domain, ALL_DOMAINS)
    }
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
