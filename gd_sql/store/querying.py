"""Running the user's own SQL, read-only."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from duckdb import StatementType

from gd_sql.errors import QueryError
from gd_sql.store.runs import suggestion
from gd_sql.store.session import Session

# The file is open read-only, so CREATE can make only temporary objects.
_HARMLESS = (StatementType.SELECT, StatementType.SET, StatementType.CREATE)
# EXPLAIN ANALYZE runs the statement inside it, and any statement with a PIVOT is a MULTI.
_WRAPPERS = (StatementType.EXPLAIN, StatementType.MULTI)
_WRITES_FILES = re.compile(r"(copy|export|attach|install|load)\b", re.IGNORECASE)
_ONLY_READS = "`query` only reads. To write, open the warehouse with `duckdb FILE`."
_UNKNOWN_RELATION = re.compile(r'Table with name "?([^\s"]+)"? does not exist')
_UNKNOWN_COLUMN = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')


@contextmanager
def user_query(session: Session, sql: str) -> Iterator[str]:
    """Run all but the last statement, and yield that one. DuckDB's errors become QueryErrors."""
    connection = session.connection
    try:
        statements = connection.extract_statements(sql)
        if not statements:
            raise QueryError("The query is empty.")
        if not all(map(_only_reads, statements)):
            raise QueryError(_ONLY_READS)
        for statement in statements[:-1]:
            connection.execute(statement).fetchall()
        yield statements[-1].query
    except duckdb.Error as error:
        raise QueryError(_explain(session, str(error))) from None


def _only_reads(statement: duckdb.Statement) -> bool:
    if statement.type not in _WRAPPERS:
        return statement.type in _HARMLESS
    text = statement.query.encode("ascii", "replace").decode()
    return not any(_WRITES_FILES.match(text, start) for start, _ in duckdb.tokenize(text))


def _explain(session: Session, message: str) -> str:
    if "read-only mode" in message:
        return _ONLY_READS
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
