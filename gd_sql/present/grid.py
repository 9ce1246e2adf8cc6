"""A table as aligned columns of text, narrowed to a width if one is given."""

from itertools import groupby, zip_longest
from math import ceil
from typing import NamedTuple

from gd_sql.present import text
from gd_sql.present.cells import STAR, WORD_WIDTH, cells, headings, numeric_columns, stacked
from gd_sql.present.names import GAP, by_start, shortened
from gd_sql.present.text import width_of, wrapped
from gd_sql.store.table import Table

_GUTTER = "  "
# The widths below which a column of text is not narrowed.
_LEAST = {"simulation_id": 11, "domain": 10, "task_id": 22}
_LEAST_NAME = 16
_LEAST_PROSE = 28
_MOST_CELL_LINES = 3
# These stay on one line even if they hold spaces.
_NAMES = ("group_name", "run_name", "experiment", "agent_model", "domain", "task_id")
# The lines under a table point to these, so they are not dropped.
_STAYING = ("note", "example")


class Grid(NamedTuple):
    """`rows` holds each row's lines. `footnotes` holds, for each row, the lines of its note if no
    earlier row has the same one.
    """

    header: list[str]
    rows: list[list[str]]
    footnotes: list[list[str]]
    is_abridged: bool

    def lines(self, rows: int | None = None) -> list[str]:
        body = [line for row in self.rows[:rows] for line in row]
        return self.header + (body if self.rows else ["(no rows)"])


class _Column:
    def __init__(self, name: str, heading: str, body: list[str], is_numeric: bool) -> None:
        self.name, self.heading, self.body, self.is_numeric = name, heading, body, is_numeric
        self.natural = max(map(width_of, body), default=0)
        self.width = self.natural
        self.is_prose = name not in _NAMES and any(" " in cell.strip() for cell in body)
        least = _LEAST_PROSE if self.is_prose else _LEAST.get(name, _LEAST_NAME)
        self.least = self.natural if is_numeric else min(self.natural, least)
        self.span_width = 0  # Its share of a heading that stands over several columns.
        self.heading_width = max(map(width_of, stacked(heading, WORD_WIDTH)))

    @property
    def room(self) -> int:
        return max(self.width, self.heading_width, self.span_width)


def lay_out(table: Table, blocks: str, width: int | None = None, rows: int | None = None) -> Grid:
    """The first `rows` rows. Their names are told apart from those of the later rows too."""
    body = cells(table.first(rows), text.printable, blocks)
    columns = [
        _Column(name, heading, [row[place] for row in body], is_numeric)
        for place, (name, heading, is_numeric) in enumerate(
            zip(table.columns, headings(table), numeric_columns(table), strict=True)
        )
    ]
    for span, group in groupby(columns, lambda column: table.spans.get(column.name, "")):
        under = list(group)
        for column in under:
            column.span_width = ceil((len(span) + len(_GUTTER)) / len(under)) - len(_GUTTER)
    footnotes: list[list[str]] = [[] for _ in body]
    if width:
        if "note" in table.columns and _total(columns) > width:
            place = table.columns.index("note")
            columns[place], footnotes = _as_footnotes(columns[place])
        columns = _narrowed(columns, width)
    stacks = [
        stacked(c.heading, max(c.room, 1)) if table.title else [text.printable(c.heading)]
        for c in columns
    ]
    fitted = [_fitted(column, table) for column in columns]
    widths = [
        max(column.span_width, *(width_of(line) for cell in (stack, *shown) for line in cell))
        for column, stack, shown in zip(columns, stacks, fitted, strict=True)
    ]

    def line(row: tuple[str, ...]) -> str:
        gaps = (" " * (room - width_of(cell)) for cell, room in zip(row, widths, strict=True))
        padded = zip(row, gaps, columns, strict=True)
        return _GUTTER.join(g + c if k.is_numeric else c + g for c, g, k in padded).rstrip()

    header = [line(row) for row in zip_longest(*(s[::-1] for s in stacks), fillvalue="")][::-1]
    is_abridged = len(columns) < len(table.columns) or any(
        " ".join(lines) != cell and GAP in lines[-1]
        for column, shown in zip(columns, fitted, strict=True)
        for cell, lines in zip(column.body, shown, strict=True)
    )
    return Grid(
        [
            *_spans([table.spans.get(c.name, "") for c in columns], widths),
            *header,
            line(tuple("-" * room for room in widths)),
        ],
        [
            [line(part) for part in zip_longest(*row, fillvalue="")]
            for row in zip(*fitted, strict=True)
        ],
        footnotes,
        is_abridged,
    )


def clipped(prose: str, width: int, most_lines: int) -> list[str]:
    lines = wrapped(prose, width)
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [wrapped(lines[most_lines - 1], width - len(GAP))[0] + GAP]
    return lines


def _spans(spans: list[str], widths: list[int]) -> list[str]:
    """The line of headings that stand over several columns, if there are any."""
    pieces = []
    for span, columns in groupby(zip(spans, widths, strict=True), lambda column: column[0]):
        room = sum(width + len(_GUTTER) for _, width in columns) - len(_GUTTER)
        words = text.printable(span)[:room]
        pieces.append(
            f" {words} ".center(room, "-") if 0 < len(words) <= room - 4 else words.center(room)
        )
    return [_GUTTER.join(pieces).rstrip()] if any(spans) else []


def _total(columns: list[_Column]) -> int:
    return sum(column.room for column in columns) + len(_GUTTER) * (len(columns) - 1)


def _as_footnotes(notes: _Column) -> tuple[_Column, list[list[str]]]:
    marks: dict[str, str] = {"": ""}
    footnotes = []
    for note in notes.body:
        is_new = note not in marks
        mark = marks.setdefault(note, f"[{len(marks)}]")
        footnotes.append(clipped(f"{mark} {note}", text.PROSE_WIDTH, 2) if is_new else [])
    return _Column("note", "note", [marks[note] for note in notes.body], False), footnotes


def _narrowed(columns: list[_Column], width: int) -> list[_Column]:
    """The widest text gives way first. If that is not enough, the last columns go."""
    if _total(columns) <= width:
        return columns
    for column in columns:
        column.width = min(column.natural, width)
        column.heading_width = max(map(width_of, stacked(column.heading, 1)))
    while _total(columns) > width:
        yielding = [c for c in columns if c.width > c.least and c.width >= c.room]
        if not yielding:
            last = max(i for i, column in enumerate(columns) if column.name not in _STAYING)
            kept = columns[:last] + columns[last + 1 :]
            for column in kept:
                column.width = column.natural
            return _narrowed(kept, width)
        # An id is worth little beyond its start.
        widest = max(yielding, key=lambda c: (c.name == "simulation_id", c.width - c.least))
        widest.width -= 1
    return columns


def _fitted(column: _Column, table: Table) -> list[list[str]]:
    """Each cell's lines."""
    room = column.room
    if column.natural <= room:
        return [[cell] for cell in column.body]
    if column.is_prose:
        return [clipped(cell, room, _MOST_CELL_LINES) or [""] for cell in column.body]
    place = table.columns.index(column.name)
    names = {text.printable(row[place]) for row in table.rows if isinstance(row[place], str)}
    bare = [cell.removesuffix(STAR) if table.starred else cell for cell in column.body]
    shorten = by_start if column.name == "simulation_id" else shortened
    short = shorten(names.union(bare), room - len(STAR) * (bare != column.body))
    return [[short[name] + cell[len(name) :]] for name, cell in zip(bare, column.body, strict=True)]
