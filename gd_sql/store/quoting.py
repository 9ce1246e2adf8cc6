"""Writing values into SQL, for the statements that take no parameters."""

import re
from collections.abc import Iterable

from gd_sql.errors import QueryError

# Python turns bytes that are not UTF-8, in an argument or a path, into lone surrogates.
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


def require_text(text: str) -> str:
    """The same text, if DuckDB can take it."""
    if _NOT_TEXT.search(text):
        shown = _NOT_TEXT.sub("?", text)
        raise QueryError(f'"{shown}" holds bytes that are not UTF-8 text, shown here as ?.')
    return text


def literal(value: object) -> str:
    return "'" + require_text(str(value)).replace("'", "''") + "'"


def literal_list(values: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, values))}]::varchar[]"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
