"""Single values as people read them, and escaping them for each medium."""

import re
import textwrap
from collections.abc import Sequence
from datetime import datetime
from unicodedata import combining, east_asian_width

NULL = "-"
BLOCKS = "▁▂▃▄▅▆▇█"
ASCII_BLOCKS = "_.:-=+*#"

PROSE_WIDTH = 110
# A command or an option that a sentence quotes in backticks.
COMMAND = re.compile(r"`((?:gd-sql |--)[^`]*)`")

_SPARKLINE_WIDTH = 40
_P_COLUMNS = ("p", "p_uncorrected", "p_holm", "controlled_p")
# Control codes, and the marks that reorder or break a line.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_MARKDOWN = re.compile(r"[\\`*\[\]<>|~&$#!@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.")
_LATEX = str.maketrans({
    **{mark: f"\\{mark}" for mark in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    # At the start of a row these would be read as arguments of the \\ before it.
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
})  # fmt: skip


def printable(text: str) -> str:
    """One line, with control codes spelled out."""
    return _CONTROL.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def printable_lines(text: str) -> list[str]:
    return [printable(line.expandtabs(4)) for line in re.split(r"\r?\n", text)]


def width_of(text: str) -> int:
    """In a terminal's columns, of which a Chinese character takes two."""
    if text.isascii():
        return len(text)
    return sum(
        0 if combining(mark) else 2 if east_asian_width(mark) in "WF" else 1 for mark in text
    )


def wrapped(prose: str, width: int = PROSE_WIDTH) -> list[str]:
    """A command in backticks stays on one line if it can, so that it can be copied."""

    def hold(command: re.Match[str]) -> str:
        return command[0].replace(" ", "\0") if len(command[0]) < width else command[0]

    held = re.sub("`.*?`", hold, printable(prose))
    # textwrap counts characters, so each wide one is padded to its two columns.
    if not held.isascii():
        held = "".join(mark + "\1" * (width_of(mark) - 1) for mark in held)
    lines = textwrap.wrap(held, width - ("\1" in held), break_on_hyphens=False)
    return [line.replace("\0", " ").replace("\1", "") for line in lines]


def for_markdown(text: str) -> str:
    return _MARKDOWN.sub(r"\\\g<0>", printable(text))


def prose_for_markdown(prose: str) -> str:
    """Commands in backticks stay code, inside which Markdown reads nothing as markup."""
    pieces = COMMAND.split(prose)
    return "".join(f"`{printable(p)}`" if i % 2 else for_markdown(p) for i, p in enumerate(pieces))


def for_latex(text: str) -> str:
    return re.sub("-(?=-)", "-{}", printable(text).translate(_LATEX))


def sparkline(values: Sequence[float | None], blocks: str = BLOCKS) -> str:
    """Values from 0 to 1. A long series is sampled evenly, with both ends kept."""
    if len(values) > _SPARKLINE_WIDTH:
        stride = (len(values) - 1) / (_SPARKLINE_WIDTH - 1)
        values = [values[round(index * stride)] for index in range(_SPARKLINE_WIDTH)]
    return "".join(" " if v is None else blocks[round(v * (len(blocks) - 1))] for v in values)


def p_value(p: float) -> str:
    if p < 1e-300:  # Past this a float underflows to 0, which p never is.
        return "<1e-300"
    return f"{p:.3f}" if p >= 0.001 else f"{p:.1e}"


def readable(value: object, column: str = "", blocks: str = BLOCKS) -> str:
    """A value of one of gd-sql's own tables, rounded for reading."""
    if isinstance(value, float):
        if column.startswith("median_"):
            return f"{value:g}"
        return p_value(value) if column in _P_COLUMNS else f"{value:z.3f}"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return sparkline(value, blocks)
    return "" if value is None and column == "note" else exact(value)


def exact(value: object) -> str:
    if value is None:
        return NULL
    if isinstance(value, bool):
        return str(value).lower()
    return value.isoformat(" ") if isinstance(value, datetime) else str(value)
