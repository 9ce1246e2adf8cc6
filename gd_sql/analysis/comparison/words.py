"""The terms that the leaderboard and comparisons share, and their numbers as words."""

from collections.abc import Iterable
from typing import Any

from gd_sql.store.table import Table

Record = dict[str, Any]

ALL_DOMAINS = "all domains"
# 1 where more is better.
DIRECTIONS = {"success_rate": 1, "gd_mean": -1, "omission_rate": -1, "total_drift": -1}
MEASURE_NAMES = {
    "success_rate": "success",
    "gd_mean": "GD",
    "omission_rate": "the omission rate",
    "total_drift": "total drift",
}


def table_of(records: Iterable[Record], columns: dict[str, str]) -> Table:
    """`columns` maps names, several at a time with spaces between, to their type."""
    types = {name: sql_type for names, sql_type in columns.items() for name in names.split()}
    rows = [tuple(record.get(name) for name in types) for record in records]
    return Table(tuple(types), tuple(types.values()), rows)


def points(difference: float, sign: str = "") -> str:
    """In percentage points, with a decimal where a whole number would lose most of it."""
    digits = 1 if abs(difference) < 0.03 else 0
    return f"{round(100 * difference, digits):{sign}zg}" if difference else "0"
