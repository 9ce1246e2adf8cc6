"""A table's headings and cells as text, for every format that people read."""

import re
import textwrap
from collections.abc import Callable

from gd_sql.analysis.words.glossary import heading, plain
from gd_sql.present import text
from gd_sql.store.table import Table

WORD_WIDTH = 8
STAR = " *"
_STARRED = ("run_name", "group_name")
_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|DOUBLE|FLOAT|DECIMAL\(.*\)")


def cells(table: Table, escape: Callable[[str], str], blocks: str = text.BLOCKS) -> list[list[str]]:
    """A table with a title is one of gd-sql's, and is rounded for reading. A query's is not."""
    if not table.title:
        return [[escape(text.exact(value)) for value in row] for row in table.rows]
    body = [
        [
            plain(column, value) if isinstance(value, str) else text.readable(value, column, blocks)
            for column, value in zip(table.columns, row, strict=True)
        ]
        for row in table.rows
    ]
    named = next((i for i, column in enumerate(table.columns) if column in _STARRED), 0)
    for place in table.starred:
        if place < len(body):
            body[place][named] += STAR
    return [[escape(cell) for cell in row] for row in body]


def headings(table: Table) -> list[str]:
    if not table.title:
        return list(table.columns)
    return [table.headings.get(name) or heading(name) for name in table.columns]


def spanned_headings(table: Table) -> list[str]:
    """For a format that has no heading over several columns."""
    return [
        f"{table.spans[name]}: {words}" if name in table.spans else words
        for name, words in zip(table.columns, headings(table), strict=True)
    ]


def stacked(words: str, width: int) -> list[str]:
    """A long heading goes on several lines, so that more columns fit."""
    return textwrap.wrap(text.printable(words), width, break_long_words=False) or [""]


def numeric_columns(table: Table) -> list[bool]:
    return [bool(_NUMERIC.fullmatch(sql_type)) for sql_type in table.types]
