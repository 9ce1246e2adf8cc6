"""A table as a booktabs tabular that fits a 5.5-inch page."""

import re
from itertools import takewhile

from gd_sql.present import text
from gd_sql.present.cells import WORD_WIDTH, cells, headings, numeric_columns, stacked
from gd_sql.present.latex.fitting import (
    POWER,
    Column,
    fitted,
    is_roomy,
    margins,
    panels_of,
    widths_of,
)
from gd_sql.present.latex.pieces import (
    FOOTNOTE,
    LONGEST_NAME,
    Font,
    assembled,
    line,
    spanning_lines,
    tabular,
    wrapping,
)
from gd_sql.present.names import shortened
from gd_sql.store.table import Table

# The rows under each heading that runs across the table. "" is for no heading.
Sections = dict[str, list[int]]

_SECTION_LABELS = ("group_name", "domain")
_ITALIC = 1.1  # How much wider italics are than upright type.


def latex(table: Table) -> str:
    """The title and notes become comments. Sparklines are left out, and row notes are footnotes.

    Where room is short, the group and the domain head their rows instead of having columns.
    Columns that still do not fit go on in a second tabular.
    """
    row_notes = [record.get("note") if table.title else None for record in table.records()]
    marks = {note: str(n) for n, note in enumerate(dict.fromkeys(filter(None, row_notes)), 1)}
    if table.title:
        typed = zip(table.columns, table.types, strict=True)
        table = table.only([name for name, kind in typed if kind != "DOUBLE[]" and name != "note"])
    columns, sections = _in_sections(table, _columns(table))
    columns[0] = columns[0]._replace(marks=[marks.get(note, "") for note in row_notes])
    columns, font = fitted(columns)
    panels = [_panel(panel, font, sections) for panel in panels_of(columns, font)]
    notes = [f"{{$^{{{mark}}}$ {text.for_latex(note)}}}." for note, mark in marks.items()]
    notes += [text.for_latex(note) for note in table.notes if table.starred and note[0] == "*"]
    width = max(width for _, width in panels)
    return assembled([table.title, *table.notes], font, [p for p, _ in panels], notes, width)


def _columns(table: Table) -> list[Column]:
    rows = cells(table, text.printable)
    columns = []
    for place, (name, heading, is_numeric) in enumerate(
        zip(table.columns, headings(table), numeric_columns(table), strict=True)
    ):
        body = [row[place] for row in rows]
        short = shortened([c for c in body if table.title and " " not in c], LONGEST_NAME)
        body = [short.get(cell, cell) for cell in body]
        span = table.spans.get(name, "")
        columns.append(
            Column(stacked(heading, WORD_WIDTH), span, body, is_numeric, [""] * len(body))
        )
    return columns


def _in_sections(table: Table, columns: list[Column]) -> tuple[list[Column], Sections]:
    labels = len(list(takewhile(lambda name: name in _SECTION_LABELS, table.columns)))
    # The rows need a label of their own to start with.
    labels -= all(column.is_numeric for column in columns[labels : labels + 1])
    if labels < 1 or not table.title or is_roomy(columns, FOOTNOTE):
        return columns, {"": list(range(len(table.rows)))}
    sections: Sections = {}
    for row, names in enumerate(zip(*(column.body for column in columns[:labels]), strict=True)):
        sections.setdefault(", ".join(name for name in names if name != text.NULL), []).append(row)
    return columns[labels:], sections


def _panel(columns: list[Column], font: Font, sections: Sections) -> tuple[list[str], float]:
    """A tabular and its width."""
    widths = widths_of(columns, font)
    whole = sum(widths) + margins(columns, font)
    lines = [*spanning_lines([c.span for c in columns]), line(map(_heading, columns)), r"\midrule"]
    for place, (section, rows) in enumerate(sections.items()):
        lines += [r"\addlinespace"] * bool(place)
        if section:
            words = wrapping(section, whole / _ITALIC, font)
            lines.append(
                line([rf"\multicolumn{{{len(columns)}}}{{@{{}}l@{{}}}}{{\itshape {words}}}"])
            )
        lines += [
            line(_cell(c, row, width, font) for c, width in zip(columns, widths, strict=True))
            for row in rows
        ]
    return tabular("".join("r" if c.is_numeric else "l" for c in columns), lines), whole


def _cell(column: Column, row: int, width: float, font: Font) -> str:
    cell, mark = column.body[row], column.marks[row]
    shown = _number(cell) if column.is_numeric or cell == text.NULL else wrapping(cell, width, font)
    return shown + (f"$^{{{mark}}}$" if mark else "")


def _heading(column: Column) -> str:
    lines = [text.for_latex(words) for words in column.heading]
    if len(lines) == 1:
        return lines[0]
    side = "r" if column.is_numeric else "l"
    return rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _number(cell: str) -> str:
    if cell == text.NULL:
        return "--"
    cell = POWER.sub(lambda found: rf"$\times 10^{{{int(found[1])}}}$", text.for_latex(cell))
    return re.sub(r"^-", "$-$", cell)
