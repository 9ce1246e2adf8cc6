"""A table's headings and cells as text, for every format that people read."""

import re
import textwrap
from collections.abc import Callable

from gd_sql.present import text
from gd_sql.store.table import Table

WORD_WIDTH = 8
_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DOUBLE|FLOAT|DECIMAL\(.*\)")


def cells(table: Table, escape: Callable[[str], str], blocks: str = text.BLOCKS) -> list[list[str]]:
    """A table with a title is one of gd-sql's, and is rounded for reading. A query's is not."""
    return [
        [
            escape(text.readable(value, column, blocks) if table.title else text.exact(value))
            for column, value in zip(table.columns, row, strict=True)
        ]
        for row in table.rows
    ]


def headings(table: Table) -> list[str]:
    if not table.title:
        return list(table.columns)
    return [name.removesuffix("_name").replace("_", " ") for name in table.columns]


def stacked(heading: str, width: int) -> list[str]:
    """A long heading goes on several lines, so that more columns fit."""
    return textwrap.wrap(text.printable(heading), width, break_long_words=False) or [""]


def numeric_columns(table: Table) -> list[bool]:
    return [bool(_NUMERIC.fullmatch(sql_type)) for sql_type in table.types]
