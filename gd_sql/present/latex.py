"""A table as a booktabs tabular that fits a 5.5-inch page."""

import re
from itertools import groupby, takewhile
from typing import NamedTuple

from gd_sql.present import text
from gd_sql.present.cells import WORD_WIDTH, cells, headings, numeric_columns, stacked
from gd_sql.present.latex_pieces import (
    FOOTNOTE,
    LONGEST_NAME,
    SCRIPT,
    SMALL,
    TEXT_WIDTH,
    Font,
    assembled,
    line,
    spanning_lines,
    tabular,
    wrapping,
)
from gd_sql.present.names import shortened
from gd_sql.store.table import Table

_LEAST_TEXT_WIDTH = 72.0
_MOST_LABELS = 3
_POWER = re.compile(r"e(-\d+)$")


class _Column(NamedTuple):
    """`marks` is each row's footnote mark, in the first column."""

    heading: list[str]
    span: str
    body: list[str]
    is_numeric: bool
    marks: list[str]

    def natural(self, font: Font) -> float:
        body = [_POWER.sub(r" + 10\1", cell) if self.is_numeric else cell for cell in self.body]
        # A minus sign is as wide as a plus.
        body = [re.sub("^-(?=.)", "+", cell) for cell in body]
        return max(map(font.width, [*self.heading, *body]))

    def least(self, font: Font) -> float:
        if self.is_numeric:
            return self.natural(font)
        return max(min(self.natural(font), _LEAST_TEXT_WIDTH), *map(font.width, self.heading))

    def margin(self, font: Font) -> float:
        return 2 * font.gap + font.width(max(self.marks, key=len, default=""))


def latex(table: Table) -> str:
    """The title and notes become comments. Sparklines are left out, and row notes are footnotes.

    To fit, the type gets smaller, then text wraps, and last the columns go on in a second tabular.
    """
    row_notes = [record.get("note") if table.title else None for record in table.records()]
    marks = {note: str(n) for n, note in enumerate(dict.fromkeys(filter(None, row_notes)), 1)}
    columns = _columns(table, [marks.get(note, "") for note in row_notes])
    if _room(columns, SMALL) >= sum(column.natural(SMALL) for column in columns):
        font = SMALL
    else:
        font = SCRIPT if _fits(columns, SCRIPT) and not _fits(columns, FOOTNOTE) else FOOTNOTE
    panels = [_panel(panel, font) for panel in _panels(columns, font)]
    notes = [f"{{$^{{{mark}}}$ {text.for_latex(note)}}}." for note, mark in marks.items()]
    notes += [text.for_latex(note) for note in table.notes if table.starred and note[0] == "*"]
    width = max(width for _, width in panels)
    return assembled([table.title, *table.notes], font, [p for p, _ in panels], notes, width)


def _columns(table: Table, marks: list[str]) -> list[_Column]:
    if table.title:
        typed = zip(table.columns, table.types, strict=True)
        table = table.only([name for name, kind in typed if kind != "DOUBLE[]" and name != "note"])
    rows = cells(table, text.printable)
    columns = []
    for place, (name, heading, is_numeric) in enumerate(
        zip(table.columns, headings(table), numeric_columns(table), strict=True)
    ):
        body = [row[place] for row in rows]
        short = shortened([c for c in body if table.title and " " not in c], LONGEST_NAME)
        columns.append(
            _Column(
                stacked(heading, WORD_WIDTH),
                table.spans.get(name, ""),
                [short.get(cell, cell) for cell in body],
                is_numeric,
                [""] * len(body) if place else marks,
            )
        )
    return columns


def _room(columns: list[_Column], font: Font) -> float:
    return TEXT_WIDTH + 2 * font.gap - sum(column.margin(font) for column in columns)


def _fits(columns: list[_Column], font: Font) -> bool:
    return sum(column.least(font) for column in columns) <= _room(columns, font)


def _panels(columns: list[_Column], font: Font) -> list[list[_Column]]:
    """Each panel repeats the leading labels, and keeps together the columns under one heading."""
    labels = list(takewhile(lambda column: not column.is_numeric, columns))[:_MOST_LABELS]
    panels = [list(labels)]
    for span, adjacent in groupby(columns[len(labels) :], lambda column: column.span):
        group = list(adjacent)
        for unit in [group] if span and _fits(labels + group, font) else [[c] for c in group]:
            if len(panels[-1]) > len(labels) and not _fits(panels[-1] + unit, font):
                panels.append(list(labels))
            panels[-1] += unit
    return panels


def _panel(columns: list[_Column], font: Font) -> tuple[list[str], float]:
    """A tabular and its width. Text columns give up room in proportion to what they can spare."""
    natural = [column.natural(font) for column in columns]
    spare = [width - column.least(font) for width, column in zip(natural, columns, strict=True)]
    excess = max(0.0, sum(natural) - _room(columns, font))
    squeeze = min(1.0, excess / sum(spare)) if any(spare) else 0.0
    widths = [width - squeeze * own for width, own in zip(natural, spare, strict=True)]
    bodies = [
        [
            (_number(cell) if column.is_numeric else wrapping(cell, width, font))
            + (f"$^{{{mark}}}$" if mark else "")
            for cell, mark in zip(column.body, column.marks, strict=True)
        ]
        for column, width in zip(columns, widths, strict=True)
    ]
    lines = [
        *spanning_lines([column.span for column in columns]),
        line(map(_heading, columns)),
        r"\midrule",
        *map(line, zip(*bodies, strict=True)),
    ]
    alignments = "".join("r" if column.is_numeric else "l" for column in columns)
    return tabular(alignments, lines), sum(widths) + TEXT_WIDTH - _room(columns, font)


def _heading(column: _Column) -> str:
    lines = [text.for_latex(words) for words in column.heading]
    if len(lines) == 1:
        return lines[0]
    side = "r" if column.is_numeric else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _number(cell: str) -> str:
    if cell == text.NULL:
        return "--"
    cell = _POWER.sub(lambda found: rf"$\times 10^{{{int(found[1])}}}$", text.for_latex(cell))
    return re.sub(r"^-", "$-$", cell)
