"""Tables with links to their evidence, and as HTML."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from markupsafe import Markup, escape

from gd_sql.present import cells, text
from gd_sql.present.report.content import Link, Linked
from gd_sql.present.report.evidence import Evidence, Filters, link, transcript
from gd_sql.store.table import Table

MAX_ROWS = 400
# The first of these that a table shows is the one that links.
_NAMING_COLUMNS = ("task_id", "argument", "tool", "cause", "finding", "run_name", "group_name")
_LONG_CELL = 20


def cut(table: Table) -> Table:
    if len(table.rows) <= MAX_ROWS:
        return table
    note = f"These are the first {MAX_ROWS} of {len(table.rows):,} rows."
    return replace(table.first(MAX_ROWS), notes=[note, *table.notes])


def plain(table: Table) -> Linked:
    return Linked(cut(table), [])


def linked(
    table: Table, evidence: Evidence, by: str, counts: Mapping[str, Filters] | None = None
) -> Linked:
    """Each row's name links, and so does each column in `counts`, with its further filters."""
    table = cut(table)
    name = next(column for column in _NAMING_COLUMNS if column in (table.shown or table.columns))
    links = []
    for row in table.records():
        filters = evidence.of_row(by, row)
        own = {name: transcript(row) if row.get("simulation_id") else link(filters)}
        for column, more in (counts or {}).items():
            if row[column]:
                own[column] = link(filters | more, row[column])
        links.append(own)
    return Linked(table, links)


def href(target: Link) -> Markup:
    attributes = {"href": target.address, "data-count": target.size, "data-open": target.opens}
    return Markup(
        " ".join(f'{name}="{escape(it)}"' for name, it in attributes.items() if it is not None)
    )


def html_table(table: Table, links: list[dict[str, Link]]) -> Markup:
    """Built here and not in a template, which would take several times as long."""
    body = cells.cells(table, text.printable)
    classes = []
    for place, is_numeric in enumerate(cells.numeric_columns(table)):
        kind = "long" if any(len(row[place]) > _LONG_CELL for row in body) else ""
        kind = "number" if is_numeric else "series" if "[]" in table.types[place] else kind
        classes.append(f' class="{kind}"' if kind else "")
    lines = [f"<table><thead>{_spans(table)}{_headings(table, classes)}</thead><tbody>"]
    for place, row in enumerate(body):
        own = links[place] if links else {}
        contents = [
            f"<a {href(own[column])}>{escape(cell)}</a>" if column in own and cell else escape(cell)
            for column, cell in zip(table.columns, row, strict=True)
        ]
        pairs = zip(classes, contents, strict=True)
        lines.append(f"<tr>{''.join(f'<td{kind}>{cell}</td>' for kind, cell in pairs)}</tr>")
    return Markup("\n".join([*lines, "</tbody></table>"]))


def _spans(table: Table) -> str:
    spans = [(span, len(list(own))) for span, own in groupby(map(table.spans.get, table.columns))]
    row = "".join(
        f'<th colspan="{size}">{escape(span)}</th>' if span else f'<td colspan="{size}"></td>'
        for span, size in spans
    )
    return f'<tr class="spans">{row}</tr>' if any(span for span, _ in spans) else ""


def _headings(table: Table, classes: list[str]) -> str:
    """A title holds the heading with its span, for when the rows are stacked."""
    headings = zip(classes, cells.headings(table), cells.spanned_headings(table), strict=True)
    row = "".join(
        f'<th{kind} title="{escape(whole)}">{escape(own)}</th>' for kind, own, whole in headings
    )
    return f"<tr>{row}</tr>"
