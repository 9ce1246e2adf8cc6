"""A table as a booktabs tabular."""

import re

from gd_sql.present import text
from gd_sql.present.cells import WORD_WIDTH, cells, headings, numeric_columns, stacked
from gd_sql.store.table import Table


def latex(table: Table) -> str:
    """The title and notes become comments. Sparklines are left out, and row notes are footnotes."""
    row_notes = [record.get("note") if table.title else None for record in table.records()]
    marks = {note: number for number, note in enumerate(dict.fromkeys(filter(None, row_notes)), 1)}
    if table.title:
        columns = zip(table.columns, table.types, strict=True)
        kept = [name for name, kind in columns if kind != "DOUBLE[]" and name != "note"]
        table = table.only(kept)
    is_numeric = numeric_columns(table)
    body = [
        [_number(cell) if numeric else cell for cell, numeric in zip(row, is_numeric, strict=True)]
        for row in cells(table, text.for_latex)
    ]
    for row, note in zip(body, row_notes, strict=True):
        row[0] += f"$^{{{marks[note]}}}$" if note else ""
    footnotes = [
        [rf"\multicolumn{{{len(is_numeric)}}}{{l}}{{$^{{{mark}}}$ {text.for_latex(note)}}}"]
        for note, mark in marks.items()
    ]
    lines = [
        *(f"% {text.printable(comment)}" for comment in [table.title, *table.notes] if comment),
        r"{\small\setlength{\tabcolsep}{4pt}%",
        r"\begin{tabular}{" + "".join("r" if numeric else "l" for numeric in is_numeric) + "}",
        r"\toprule",
        _line([_heading(heading) for heading in headings(table)]),
        r"\midrule",
        *map(_line, body),
        r"\bottomrule",
        *map(_line, footnotes),
        r"\end{tabular}}",
    ]
    return "\n".join(lines) + "\n"


def _line(row: list[str]) -> str:
    return " & ".join(row) + r" \\"


def _heading(heading: str) -> str:
    lines = [text.for_latex(line) for line in stacked(heading, WORD_WIDTH)]
    return lines[0] if len(lines) == 1 else r"\shortstack[r]{" + r"\\".join(lines) + "}"


def _number(cell: str) -> str:
    if cell == text.NULL:
        return "--"
    cell = re.sub(r"e(-\d+)$", lambda found: rf"$\times 10^{{{int(found[1])}}}$", cell)
    return re.sub(r"^-", "$-$", cell)
