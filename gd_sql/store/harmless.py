"""Which SQL a user's query may hold. What is not named here is refused.

Opening the warehouse read-only is not enough: DuckDB writes other files from settings, from
table functions and from statements nested in a SELECT.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import duckdb
from duckdb import DuckDBPyConnection, StatementType

from gd_sql.errors import QueryError

ONLY_READS = "`query` only reads"
TO_WRITE = "To write, open the warehouse with `duckdb FILE`."

# None of these names a file or changes a score.
SETTINGS = (
    "explain_output",
    "max_memory",
    "memory_limit",
    "pivot_limit",
    "preserve_insertion_order",
    "threads",
    "TimeZone",
)
_TABLE_FUNCTIONS = re.compile(
    r"(read|parquet|duckdb|pragma)_\w+|sniff_csv|glob|range|generate_series|repeat|repeat_row"
    r"|unnest|json_each|json_tree|query_table|summary|pg_timezone_names"
)

# How a statement of each type may begin, as lower-case tokens with a space after each.
_QUERY = r"(\( )*(select|from|with|values|table|(un)?pivot\w*|describe|desc|show|summarize) "
_CREATE = r"create (or replace )?temp(orary)? (table|view|macro|function) "
_SET = rf"(re)?set (variable|((session|global) )?({'|'.join(SETTINGS).lower()})) "
_EXPLAIN = rf"explain (analy[sz]e |\( ((analy[sz]e|format \w+) (, )?)+\) )?{_QUERY}"
_OPENINGS = {
    StatementType.SELECT: "",
    StatementType.CREATE: _CREATE,
    StatementType.SET: _SET,
    StatementType.EXPLAIN: _EXPLAIN,
    StatementType.MULTI: f"{_QUERY}|{_CREATE}|{_EXPLAIN}",  # Any statement with a PIVOT.
}
# The engine's other table functions. They are slow to list, and the same for every connection.
_refused: set[str] = set()


class _Token(NamedTuple):
    start: int
    text: str


def require_harmless(connection: DuckDBPyConnection, statements: list[duckdb.Statement]) -> None:
    refused = _refused_functions(connection)
    for statement in statements:
        source = statement.query.encode()
        tokens = _tokens(source)
        for each in (statement, *_nested(connection, source, tokens)):
            _check_opening(each)
        for name, following in pairwise(token.text.strip('"`') for token in tokens):
            if following == "(" and name in refused:
                raise QueryError(f"{ONLY_READS}, so it does not call {name}(). {TO_WRITE}")


def _refused_functions(connection: DuckDBPyConnection) -> set[str]:
    if not _refused:
        listed = connection.execute(
            "select distinct function_name from duckdb_functions() where function_type = 'table'"
        ).fetchall()
        _refused.update({name for (name,) in listed if not _TABLE_FUNCTIONS.fullmatch(name)})
    return _refused


def _tokens(source: bytes) -> list[_Token]:
    """As DuckDB itself splits the text, less the comments."""
    found = duckdb.tokenize(source.decode())
    ends = [*(start for start, _ in found[1:]), len(source)]
    return [
        _Token(start, source[start:end].decode().strip().lower())
        for (start, kind), end in zip(found, ends, strict=True)
        if kind != duckdb.token_type.comment
    ]


def _nested(
    connection: DuckDBPyConnection, source: bytes, tokens: list[_Token]
) -> Iterator[duckdb.Statement]:
    """Whatever stands in brackets and is a statement, as in `with x as (copy ...)`."""
    opened = []
    for index, token in enumerate(tokens):
        if token.text == "(":
            opened.append(index + 1)
        elif token.text == ")":
            first = opened.pop()
            # One word alone is a column, even if it is named like a statement.
            if index - first > 1 and tokens[first].text.isalpha():
                try:
                    yield from connection.extract_statements(
                        source[tokens[first].start : token.start].decode()
                    )
                except duckdb.ParserException:
                    continue


def _check_opening(statement: duckdb.Statement) -> None:
    words = "".join(f"{token.text} " for token in _tokens(statement.query.encode()))
    if statement.type in _OPENINGS and re.match(_OPENINGS[statement.type], words):
        return
    if statement.type == StatementType.SET:
        raise QueryError(f"{ONLY_READS}. It sets variables, and only: {', '.join(SETTINGS)}.")
    raise QueryError(f"{ONLY_READS}, and makes only temp tables, views and macros. {TO_WRITE}")
