"""The pieces of a LaTeX table that fits a 5.5-inch page, and needs no package but booktabs."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

from gd_sql.present import text

TEXT_WIDTH = 5.5 * 72.27  # In points, as are all lengths here.
LONGEST_NAME = 56

_LEAST_NOTE_WIDTH = 240.0
# In ems, rounded up from Computer Modern, which is wider than the fonts that journals use instead.
_EMS = {
    **dict.fromkeys("iljf.,:;'![]", 0.31),
    **dict.fromkeys(" -", 0.34),
    **dict.fromkeys("rst()I", 0.4),
    **dict.fromkeys("cez", 0.45),
    **dict.fromkeys("0123456789ago/_*", 0.5),
    **dict.fromkeys("bdhknpquvxy", 0.56),
    **dict.fromkeys("ABCDEFGHJKLNOPQRSTUVXYZw+=<>&", 0.78),
    **dict.fromkeys("m%#@", 0.84),
}
_BREAKS = re.compile(r"(?<=[/:_])(?=.)|(?<=\.\.\.)(?=.)")


class Font(NamedTuple):
    """`em` allows for small sizes being drawn wider. `gap` is half the space between columns."""

    command: str
    em: float
    gap: float

    def width(self, words: str) -> float:
        return self.em * sum(_EMS.get(mark, 1.05) for mark in words)


SMALL = Font(r"\small", 9.3, 4)
FOOTNOTE = Font(r"\footnotesize", 8.55, 2.5)
SCRIPT = Font(r"\scriptsize", 8.0, 2)
TINY = Font(r"\fontsize{6}{6}\selectfont", 7.35, 0)


def line(row: Iterable[str]) -> str:
    return " & ".join(row) + r" \\"


def wrapping(words: str, width: float, font: Font) -> str:
    """Text that goes on to further lines where it is wider than `width`. Long names break too."""
    if font.width(words) <= width:
        return text.for_latex(words)

    def breakable(piece: str) -> list[str]:
        runs = re.findall(r"[^ -]+", piece)
        return list(piece) if max(map(font.width, runs), default=0) > width - font.em else [piece]

    def broken(word: str) -> str:
        pieces = _BREAKS.split(word) if font.width(word) > width - font.em else [word]
        return r"\allowbreak{}".join(
            text.for_latex(p) for piece in pieces for p in breakable(piece)
        )

    body = " ".join(map(broken, words.split(" ")))
    return rf"\parbox[t]{{{width:.0f}pt}}{{\raggedright\hangindent=0.5em {body}\strut}}"


def spanning_lines(spans: Sequence[str], trim: str = "(lr)") -> list[str]:
    """The headings that stand over several columns, and their rules. "" is for no heading."""
    if not any(spans):
        return []
    headings, rules, first = [], [], 1
    for span, columns in groupby(spans):
        size = len(list(columns))
        if span:
            headings.append(rf"\multicolumn{{{size}}}{{c}}{{{text.for_latex(span)}}}")
            rules.append(rf"\cmidrule{trim}{{{first}-{first + size - 1}}}")
        else:
            headings += [""] * size
        first += size
    return [line(headings), "".join(rules)]


def tabular(alignments: str, body: Iterable[str]) -> list[str]:
    begin = rf"\begin{{tabular}}{{@{{}}{alignments}@{{}}}}"
    return [begin, r"\toprule", *body, r"\bottomrule", r"\end{tabular}"]


def assembled(
    comments: Iterable[str], font: Font, tabulars: list[list[str]], notes: list[str], width: float
) -> str:
    """One box, with the tabulars above each other and the notes, already LaTeX, beneath."""
    blocks = ["\n".join(lines) for lines in tabulars]
    if notes:
        width = min(max(width, _LEAST_NOTE_WIDTH), TEXT_WIDTH - 1)
        blocks.append(rf"\parbox{{{width:.0f}pt}}{{\scriptsize\raggedright {' '.join(notes)}}}")
    body = "\\\\\\addlinespace\n".join(blocks)
    if len(blocks) > 1:
        body = f"\\begin{{tabular}}{{@{{}}l@{{}}}}\n{body}\n\\end{{tabular}}"
    return "".join(
        [
            *(f"% {text.printable(comment)}\n" for comment in comments if comment),
            rf"{{{font.command}\setlength{{\tabcolsep}}{{{font.gap:g}pt}}%",
            f"\n{body}}}%\n",
        ]
    )
