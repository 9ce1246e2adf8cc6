"""Showing a table under both matching rules."""

from collections.abc import Callable
from dataclasses import replace

from gd_sql.store.runs import POOLED
from gd_sql.store.session import Session
from gd_sql.store.table import Table

OTHER_RULE = {"exact": "effective", "effective": "exact"}


def under_each_rule(session: Session, build: Callable[[], Table]) -> Table:
    """Stack a table's rows under each rule. Its first two columns are the group and the domain."""
    rows = []
    for rule in session.rules:
        with session.using(rule=rule):
            table = build()
        rows += [(*row[:2], rule, *row[2:]) for row in table.rows]
    rows.sort(key=lambda row: (row[0] != POOLED, row[1] or "", row[0]))
    return replace(
        table,
        columns=(*table.columns[:2], "rule", *table.columns[2:]),
        types=(*table.types[:2], "VARCHAR", *table.types[2:]),
        rows=rows,
    )


def scores_under_each_rule(session: Session, sql: str) -> Table:
    session.keep("simulation_scores", under_each_rule=True)
    return under_each_rule(session, lambda: session.table(sql))
