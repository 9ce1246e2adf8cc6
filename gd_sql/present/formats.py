"""A table in each of the formats that --format offers."""

import csv
import io
import json
import math
import re
import textwrap
from collections import Counter
from datetime import date, time
from decimal import Decimal
from typing import Literal

from gd_sql.present import text
from gd_sql.present.cells import WORD_WIDTH, cells, headings, numeric_columns, stacked
from gd_sql.present.latex import latex
from gd_sql.store.table import Table

Format = Literal["table", "csv", "json", "markdown", "latex"]
DATA_FORMATS = ("csv", "json")

_NOTE_WIDTH = 100


def render(table: Table, style: Format, blocks: str = text.BLOCKS) -> str:
    if style == "json":
        return as_json(
            [dict(zip(_distinct(table.columns), row, strict=True)) for row in table.rows]
        )
    if style == "csv":
        return _csv(table)
    table = table.for_reading()
    if style == "latex":
        return latex(table)
    return _markdown(table) if style == "markdown" else _aligned(table, blocks)


def as_json(records: list[dict[str, object]]) -> str:
    """ASCII only, so that it survives any console or pipe."""
    lines = [json.dumps(_plain(record)) for record in records]
    return "[\n" + ",\n".join(lines) + "\n]\n" if lines else "[]\n"


def _plain(value: object) -> object:
    if isinstance(value, dict):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, date | time):
        return value.isoformat()
    return value if value is None or isinstance(value, str | int) else str(value)


def _distinct(columns: tuple[str, ...]) -> list[str]:
    """A JSON object would keep only one of two columns that share a name."""
    seen: Counter[str] = Counter()
    names = []
    for name in columns:
        names.append(f"{name}:{seen[name]}" if seen[name] else name)
        seen[name] += 1
    return names


def _csv(table: Table) -> str:
    def cell(value: object) -> str:
        if isinstance(value, str):
            return text.for_spreadsheet(value)
        if isinstance(value, list | dict | tuple):
            return json.dumps(_plain(value), ensure_ascii=False)
        return "" if value is None else text.exact(value)

    out = io.StringIO()
    # With only \n as the terminator, the csv module would leave a bare \r unquoted.
    writer = csv.writer(out, lineterminator="\r\n")
    writer.writerows(map(cell, row) for row in [table.columns, *table.rows])
    return out.getvalue()


def _width(cell: str) -> int:
    if cell.isascii():
        return len(cell)
    from rich.cells import cell_len

    return cell_len(cell)


def _aligned(table: Table, blocks: str) -> str:
    body = cells(table, text.printable, blocks)
    widths = [max((_width(row[i]) for row in body), default=0) for i in range(len(table.columns))]
    stacks = [
        stacked(heading, max(width, WORD_WIDTH)) if table.title else [text.printable(heading)]
        for heading, width in zip(headings(table), widths, strict=True)
    ]
    widths = [max(width, *map(_width, stack)) for width, stack in zip(widths, stacks, strict=True)]
    depth = max(map(len, stacks), default=0)
    header = zip(*([""] * (depth - len(stack)) + stack for stack in stacks), strict=True)
    is_numeric = numeric_columns(table)
    lines = [text.printable(table.title), ""] if table.title else []
    for row in [*header, ["-" * width for width in widths], *body]:
        gaps = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = zip(row, gaps, is_numeric, strict=True)
        lines.append("  ".join(g + c if right else c + g for c, g, right in padded).rstrip())
    if not body:
        lines.append("(no rows)")
    if table.notes:
        lines += ["", *(wrapped(note) for note in table.notes)]
    return "\n".join(lines) + "\n"


def wrapped(note: str) -> str:
    """Commands in backticks are not broken, so that they can be copied."""
    held = re.sub("`.*?`", lambda found: found[0].replace(" ", "\0"), text.printable(note))
    filled = textwrap.fill(held, _NOTE_WIDTH, break_long_words=False, break_on_hyphens=False)
    return filled.replace("\0", " ")


def _markdown(table: Table) -> str:
    rows = [
        [text.for_markdown(heading) for heading in headings(table)],
        ["---:" if is_numeric else "---" for is_numeric in numeric_columns(table)],
        *cells(table, text.for_markdown),
    ]
    blocks = [f"**{text.for_markdown(table.title)}**"] if table.title else []
    blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join([*blocks, *map(text.for_markdown, table.notes)]) + "\n"
