"""Running the user's own SQL, read-only."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

import duckdb
from duckdb import StatementType

from gd_sql.errors import QueryError
from gd_sql.runs import suggestion
from gd_sql.session import Session

# CREATE is here for temporary objects, which PIVOT needs. The file itself is open read-only.
_ALLOWED = (StatementType.SELECT, StatementType.SET, StatementType.CREATE, StatementType.EXPLAIN)
_UNKNOWN_RELATION = re.compile(r'Table with name "?([^\s"]+)"? does not exist')
_UNKNOWN_COLUMN = re.compile(r'(?:Referenced column|does not have a column named) "([^"]+)"')


@contextmanager
def user_query(session: Session, sql: str) -> Iterator[str]:
    """Run all but the last statement, and yield that one. Errors in the block become QueryErrors."""
    connection = session.connection
    try:
        statements = connection.extract_statements(sql)
        if not statements:
            raise QueryError("The query is empty.")
        if not all(_only_reads(session, statement) for statement in statements):
            raise QueryError("`query` only reads. To write, open the file in the DuckDB shell.")
        # The statements that a PIVOT expands to have no text of their own.
        if any(not statement.query.strip() for statement in statements):
            yield sql
            return
        for statement in statements[:-1]:
            connection.execute(statement).fetchall()
        yield statements[-1].query
    except duckdb.Error as error:
        raise QueryError(_explain(session, str(error))) from None


def _only_reads(session: Session, statement: duckdb.Statement) -> bool:
    if statement.type != StatementType.EXPLAIN:
        return statement.type in _ALLOWED
    # EXPLAIN ANALYZE runs the statement inside it.
    inner = re.sub(r"(?is)^.*?explain(\s+analy[sz]e|\s*\(.*?\))?", "", statement.query, count=1)
    return all(s.type == StatementType.SELECT for s in session.connection.extract_statements(inner))


def _explain(session: Session, message: str) -> str:
    if "read-only mode" in message:
        return "`query` only reads. To write, open the file in the DuckDB shell."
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
