"""A table in each of the formats that --format offers."""

import csv
import io
import json
import math
from collections import Counter
from datetime import date, time
from decimal import Decimal
from typing import Literal

from gd_sql.analysis.words.glossary import plain
from gd_sql.present import text
from gd_sql.present.cells import cells, numeric_columns, spanned_headings
from gd_sql.present.grid import lay_out
from gd_sql.present.latex.tables import latex
from gd_sql.present.text import wrapped
from gd_sql.store.spreadsheets import for_spreadsheet
from gd_sql.store.table import Table

Format = Literal["table", "csv", "json", "markdown", "latex"]
DATA_FORMATS = ("csv", "json")


def render(table: Table, style: Format, blocks: str = text.BLOCKS) -> str:
    if style == "json":
        return as_json(
            [dict(zip(_distinct(table.columns), row, strict=True)) for row in table.rows]
        )
    if style == "csv":
        return _csv(table)
    if table.is_only_answer and style != "latex":
        said = [table.answer, *table.notes]
        if style == "markdown":
            return "\n\n".join(map(text.prose_for_markdown, said)) + "\n"
        return "".join(f"{line}\n" for sentence in said for line in wrapped(sentence))
    table = table.for_reading(plain)
    if style == "latex":
        return latex(table)
    return _markdown(table) if style == "markdown" else _text(table, blocks)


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
            return for_spreadsheet(value)
        if isinstance(value, list | dict | tuple):
            return json.dumps(_plain(value), ensure_ascii=False)
        return "" if value is None else text.exact(value)

    out = io.StringIO()
    # With only \n as the terminator, the csv module would leave a bare \r unquoted.
    writer = csv.writer(out, lineterminator="\r\n")
    writer.writerows(map(cell, row) for row in [table.columns, *table.rows])
    return out.getvalue()


def _text(table: Table, blocks: str) -> str:
    grid = lay_out(table, blocks)
    paragraphs = [
        wrapped(table.answer),
        [text.printable(table.title)] if table.title else [],
        grid.lines(),
        [line for note in table.notes for line in wrapped(note)],
    ]
    return "\n\n".join("\n".join(lines) for lines in paragraphs if lines) + "\n"


def _markdown(table: Table) -> str:
    rows = [
        [text.for_markdown(heading) for heading in spanned_headings(table)],
        ["---:" if is_numeric else "---" for is_numeric in numeric_columns(table)],
        *cells(table, text.for_markdown),
    ]
    blocks = [text.prose_for_markdown(table.answer)] if table.answer else []
    blocks += [f"**{text.for_markdown(table.title)}**"] if table.title else []
    blocks.append("\n".join(f"| {' | '.join(row)} |" for row in rows))
    return "\n\n".join([*blocks, *map(text.prose_for_markdown, table.notes)]) + "\n"
