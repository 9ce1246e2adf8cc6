"""Writing values into SQL, for the statements that take no parameters."""

from collections.abc import Iterable


def literal(value: object) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def literal_list(values: Iterable[str]) -> str:
    return f"[{', '.join(map(literal, values))}]::varchar[]"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
