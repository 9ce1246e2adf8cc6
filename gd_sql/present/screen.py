"""A command's tables on one screen, whatever their size."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gd_sql.analysis.words.glossary import plain
from gd_sql.analysis.words.phrases import counted
from gd_sql.present.grid import Grid, clipped, lay_out
from gd_sql.present.names import shortened
from gd_sql.present.text import PROSE_WIDTH, printable
from gd_sql.store.table import Table, with_notes_once

LINES = 60
COLUMNS = 120

_MOST_WORD = 60
_ANSWER_LINES = 8
_NOTE_LINES = 7
_NOTES_LINES = 18
_CLOSING_LINES = 14
# The first table is the answer. It is sure of more rows, and grows faster, than those after it.
_FIRST_ROWS, _LATER_ROWS = 16, 3
_FIRST_SHARE = 3
_SEE_ALL = "`--all` prints every row and column, with whole names."

Prose = Callable[[str, int], list[str]]


@dataclass
class _Part:
    """One table and the words around it. With `rows` at None, only its answer is printed."""

    table: Table
    grid: Grid
    answer: list[str]
    title: list[str]
    notes: list[str]
    rows: int | None

    def lines(self) -> list[str]:
        if self.rows is None:
            return self.answer
        if self.table.is_only_answer:
            return self.answer + self.notes
        hidden = len(self.table.rows) - self.rows
        more = [f"... and {counted(hidden, 'more row')}"] if hidden else []
        footnotes = [line for note in self.grid.footnotes[: self.rows] for line in note]
        body = self.grid.lines(self.rows) + more
        return _spaced([self.answer, self.title, body, footnotes + self.notes])

    @property
    def is_abridged(self) -> bool:
        return self.rows != len(self.table.rows) or self.grid.is_abridged


def one_screen(wholes: Sequence[Table], closing: Sequence[str], blocks: str) -> str:
    """Rows go from the end of each table. A later table with no room shrinks to its answer."""
    tables = [table.for_reading(plain) for table in with_notes_once(map(_briefly, wholes))]
    is_brief = any(t.brief and t.brief.rows and t.brief.rows != t.rows for t in wholes)
    prose = _prose_of([*closing, *(s for t in tables for s in (t.answer, t.title, *t.notes))])
    parts = [
        _part(t, prose, blocks, _LATER_ROWS if i else _FIRST_ROWS) for i, t in enumerate(tables)
    ]
    ending = _within([prose(sentence, _NOTE_LINES) for sentence in closing], _CLOSING_LINES)

    def lines() -> list[str]:
        unseen = [
            part.table.title.split(":")[0].split(" (")[0] for part in parts if part.rows is None
        ]
        advice = f"No room for: {'; '.join(unseen)}. {_SEE_ALL}" if unseen else _SEE_ALL
        has_more = is_brief or any(part.is_abridged for part in parts)
        footer = clipped(advice, PROSE_WIDTH, 3) if has_more else []
        return _spaced([*(part.lines() for part in parts), ending + footer])

    def fits() -> bool:
        return len(lines()) <= LINES

    _make_room(parts, fits)
    _fill(parts, fits)
    for part in parts:
        # The rows that were cut may have been the widest.
        if part.rows and part.rows < len(part.grid.rows):
            before, part.grid = part.grid, lay_out(part.table, blocks, COLUMNS, part.rows)
            part.grid = part.grid if fits() else before
    return "\n".join(lines()) + "\n"


def _briefly(table: Table) -> Table:
    return table.brief.answering(table.brief.answer or table.answer) if table.brief else table


def _part(table: Table, prose: Prose, blocks: str, rows: int) -> _Part:
    return _Part(
        table,
        lay_out(table, blocks, COLUMNS, LINES),
        prose(table.answer, _ANSWER_LINES),
        prose(table.title, 3),
        _within([prose(note, _NOTE_LINES) for note in table.notes], _NOTES_LINES),
        min(rows, len(table.rows)),
    )


def _make_room(parts: list[_Part], fits: Callable[[], bool]) -> None:
    first, *later = parts
    for part in reversed(later):
        if not fits():
            part.rows = None
    for part in reversed(later):
        if not fits():
            part.answer = []
    while first.rows and not fits():
        first.rows -= 1


def _fill(parts: list[_Part], fits: Callable[[], bool]) -> None:
    """Give the tables more rows, in turns, while the screen has room.

    A whole table may fit where one more row does not, since it needs no "more rows" line.
    """

    def grow(part: _Part) -> bool:
        before = part.rows
        if before is None or before == len(part.grid.rows):
            return False
        for rows in (before + 1, len(part.grid.rows)):
            part.rows = rows
            if fits():
                return True
        part.rows = before
        return False

    turns = [parts[0]] * _FIRST_SHARE + parts[1:]
    while turns:
        turns = [part for part in turns if grow(part)]


def _prose_of(sentences: list[str]) -> Prose:
    """Wraps a sentence, with its long names shortened as in all the other sentences."""
    long_word = re.compile(rf"[^\s`\"]{{{_MOST_WORD},}}[^\s`\".,;:)]")
    short = shortened(long_word.findall(printable(" ".join(sentences))), _MOST_WORD)

    def prose(sentence: str, most_lines: int) -> list[str]:
        sentence = long_word.sub(lambda found: short[found[0]], printable(sentence))
        return clipped(sentence, PROSE_WIDTH, most_lines)

    return prose


def _within(notes: list[list[str]], most_lines: int) -> list[str]:
    lines: list[str] = []
    for place, note in enumerate(notes):
        if len(lines) + len(note) > most_lines:
            return [*lines, f"... and {counted(len(notes) - place, 'more note')}, with `--all`."]
        lines += note
    return lines


def _spaced(paragraphs: list[list[str]]) -> list[str]:
    return [line for lines in paragraphs if lines for line in ("", *lines)][1:]
