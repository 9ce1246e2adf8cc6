"""The types that a tool can have, and those that the user gives. Only `write` affects a score."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from gd_sql.errors import InputError, not_one_of

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

TOOL_TYPES = ("read", "write", "think", "generic")


def override_types(connection: "DuckDBPyConnection", types: Mapping[str, str | None]) -> int:
    """Returns how many tools now have a type. None takes an earlier type back."""
    typed = [(tool, stated.strip().lower()) for tool, stated in types.items() if stated]
    for tool, tool_type in typed:
        if problem := not_one_of(tool_type, TOOL_TYPES):
            raise InputError(tool, f"its type, {problem}")
    if types:
        connection.execute("delete from tool_overrides where tool in ?", [list(types)])
    for row in typed:
        connection.execute("insert into tool_overrides values (?, ?)", row)
    return len(typed)
