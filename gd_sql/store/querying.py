"""Running the user's own SQL, so that it writes no file and changes no score."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import duckdb
from duckdb import DuckDBPyConnection

from gd_sql.errors import QueryError
from gd_sql.store.harmless import ONLY_READS, SETTINGS, TO_WRITE, require_harmless
from gd_sql.store.quoting import literal_list, require_text
from gd_sql.store.runs import suggestion
from gd_sql.store.session import Session

_UNKNOWN_RELATION = re.compile(r'Table with name "?([^\s"]+)"? does not exist')
_UNKNOWN_COLUMN = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')
_NAMES = """
    select 'relation', lower(table_name), table_oid from duckdb_tables()
    union select 'relation', lower(view_name), view_oid from duckdb_views()
    union select 'function', lower(function_name), function_oid from duckdb_functions()
"""
_Names = set[tuple[str, str, int]]


@contextmanager
def user_query(
    session: Session, sql: str, frames: Mapping[str, object] | None = None
) -> Iterator[str]:
    """Run all but the last statement, and yield that one. DuckDB's errors become QueryErrors.

    `frames` are pandas, polars or Arrow tables, which the SQL reads by these names.
    The session serves nothing else afterwards.
    """
    connection = session.connection
    try:
        statements = connection.extract_statements(require_text(sql))
        if not statements:
            raise QueryError("The query is empty.")
        require_harmless(connection, statements)
        # An extension that loaded itself would bring functions that were not checked.
        connection.execute(
            "set autoload_known_extensions = false;"
            f"set allowed_configs = {literal_list(SETTINGS)}; set lock_configuration = true"
        )
        # Listing the names takes longer than most queries, so a lone SELECT does without. Any
        # earlier statement may make a table, as read_csv does of its rejects.
        *earlier, last = statements
        is_lone = last.type == duckdb.StatementType.SELECT and not earlier and not frames
        built_in = set() if is_lone else _names(connection)
        for name, frame in (frames or {}).items():
            _require_free(built_in, "relation", name.lower())
            _register(connection, name, frame)
        for statement in earlier:
            connection.execute(statement).fetchall()
            _require_nothing_hidden(connection, built_in)
        yield last.query
        if last.type != duckdb.StatementType.SELECT:
            _require_nothing_hidden(connection, built_in)
    except duckdb.Error as error:
        raise QueryError(_explain(session, str(error))) from None


def _register(connection: DuckDBPyConnection, name: str, frame: object) -> None:
    try:
        connection.register(require_text(name), frame)
    except (duckdb.Error, TypeError) as error:
        raise QueryError(
            f"The frame {name} must be a pandas, polars or Arrow table. {error}"
        ) from None


def _names(connection: DuckDBPyConnection) -> _Names:
    return set(connection.execute(_NAMES).fetchall())


def _require_nothing_hidden(connection: DuckDBPyConnection, built_in: _Names) -> None:
    """A temp object would take the place of its namesake in every view."""
    for kind, name, _ in _names(connection) - built_in:
        _require_free(built_in, kind, name)


def _require_free(built_in: _Names, kind: str, name: str) -> None:
    if any(taken[:2] == (kind, name) for taken in built_in):
        raise QueryError(
            f"There is already a {kind} named {name}, and yours would hide it. Choose another name."
        )


def _explain(session: Session, message: str) -> str:
    if "read-only mode" in message:
        return f"{ONLY_READS}. {TO_WRITE}"
    relation, column = _UNKNOWN_RELATION.search(message), _UNKNOWN_COLUMN.search(message)
    if not relation and not column:
        return message
    columns = session.rows(
        "select table_name, column_name from duckdb_columns() "
        "where database_name = current_database() order by all"
    )
    if relation:
        hint = suggestion(relation[1], (table for table, _ in columns))
        return f"No table or view is named {relation[1]}.{hint} `gd-sql schema` lists them."
    assert column
    if homes := [table for table, name in columns if name == column[1]]:
        return f"{message}\n{column[1]} is a column of: {', '.join(homes[:8])}."
    return f"{message}\n{suggestion(column[1], (name for _, name in columns)).strip()}".rstrip()
