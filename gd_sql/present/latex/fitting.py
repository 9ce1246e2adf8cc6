"""Choosing the type size and the columns' widths with which a LaTeX table fits the page."""

import re
from itertools import groupby, takewhile
from typing import NamedTuple

from gd_sql.present.cells import stacked
from gd_sql.present.latex.pieces import FOOTNOTE, SCRIPT, SMALL, TEXT_WIDTH, Font

POWER = re.compile(r"e(-\d+)$")

_LEAST_TEXT_WIDTH = 72.0
_GAPS = (5, 4, 3.5, 3, 2.5)
_MOST_LABELS = 3
_NARROW_HEADING = 6
# Headings that are much wider than their numbers, and where they break.
_HYPHENATED = {
    word.replace("- ", ""): word
    for word in (
        *("af- fected", "cover- age", "differ- ence", "harm- ful", "harm- less", "mis- aligned"),
        *("omis- sion", "omit- ted", "re- jected", "simula- tions"),
    )
}


class Column(NamedTuple):
    """`marks` holds each row's footnote mark. Only the first column has any.

    `natural` is the column's width with no text wrapped, and `least` the narrowest it may get.
    """

    heading: list[str]
    span: str
    body: list[str]
    is_numeric: bool
    marks: list[str]

    def natural(self, font: Font) -> float:
        body = [POWER.sub(r" + 10\1", cell) if self.is_numeric else cell for cell in self.body]
        # A minus sign is as wide as a plus.
        body = [re.sub("^-(?=.)", "+", cell) for cell in body]
        return max(map(font.width, [*self.heading, *body]))

    def least(self, font: Font) -> float:
        if self.is_numeric:
            return self.natural(font)
        return max(min(self.natural(font), _LEAST_TEXT_WIDTH), *map(font.width, self.heading))

    def margin(self, font: Font) -> float:
        return 2 * font.gap + font.width(max(self.marks, key=len, default=""))


def fitted(columns: list[Column]) -> tuple[list[Column], Font]:
    """To fit, headings get narrower, then text wraps, and last the type gets smallest."""
    narrow = [column._replace(heading=_narrowed(column.heading)) for column in columns]
    for chosen, font in ((columns, SMALL), (columns, FOOTNOTE), (narrow, FOOTNOTE)):
        for gap in (gap for gap in _GAPS if gap >= font.gap):
            if is_roomy(chosen, font._replace(gap=gap)):
                return chosen, font._replace(gap=gap)
    return narrow, SCRIPT if _fits(narrow, SCRIPT) and not _fits(narrow, FOOTNOTE) else FOOTNOTE


def is_roomy(columns: list[Column], font: Font) -> bool:
    """Whether they fit with no text wrapped."""
    return sum(column.natural(font) for column in columns) <= _room(columns, font)


def panels_of(columns: list[Column], font: Font) -> list[list[Column]]:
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


def widths_of(columns: list[Column], font: Font) -> list[float]:
    """Text columns give up room in proportion to what they can spare."""
    natural = [column.natural(font) for column in columns]
    spare = [width - column.least(font) for width, column in zip(natural, columns, strict=True)]
    excess = max(0.0, sum(natural) - _room(columns, font))
    squeeze = min(1.0, excess / sum(spare)) if any(spare) else 0.0
    return [width - squeeze * own for width, own in zip(natural, spare, strict=True)]


def margins(columns: list[Column], font: Font) -> float:
    return sum(column.margin(font) for column in columns) - 2 * font.gap


def _room(columns: list[Column], font: Font) -> float:
    return TEXT_WIDTH - margins(columns, font)


def _fits(columns: list[Column], font: Font) -> bool:
    return sum(column.least(font) for column in columns) <= _room(columns, font)


def _narrowed(heading: list[str]) -> list[str]:
    words = (_HYPHENATED.get(word, word) for line in heading for word in line.split())
    return stacked(" ".join(words), _NARROW_HEADING)
