"""The errors that gd-sql reports to its user as one short message."""

from collections.abc import Sequence
from pathlib import Path


class GdSqlError(Exception):
    """Something that the user can put right. The message says what and how."""


class InputError(GdSqlError):
    """A file cannot be read."""

    def __init__(self, path: Path | str, cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class NotARunError(InputError):
    """A file is sound, but holds something other than results."""


class WarehouseError(GdSqlError):
    """The warehouse cannot be opened or written."""


class QueryError(GdSqlError):
    """A query, a setting or a selection is wrong."""


def not_one_of(value: str, choices: Sequence[str]) -> str | None:
    """The end of a message that refuses `value`, or None if it is among the choices."""
    return None if value in choices else f"{value!r}, is not one of: {', '.join(choices)}"
