"""The leaderboard as a paper's main table: models as rows, and domains as columns."""

import re

from gd_sql.analysis.comparison.leaderboard import Standing
from gd_sql.present import text
from gd_sql.present.latex.pieces import (
    FOOTNOTE,
    LONGEST_NAME,
    SCRIPT,
    TEXT_WIDTH,
    TINY,
    Font,
    assembled,
    line,
    spanning_lines,
    tabular,
    wrapping,
)
from gd_sql.present.leaderboard import by_row_name, domains_of, hundredths, interval
from gd_sql.present.names import shortened
from gd_sql.store.table import Table

Rows = dict[str, dict[str, Standing]]

_HEADINGS = {
    "success_rate": r"Success$\uparrow$",
    "total_drift": r"Drift$\downarrow$",
    "tasks": "$n$",
    "gd_mean": r"GD$\downarrow$",
    "omission_rate": r"Omit.$\downarrow$",
    "coverage": "Cov.",
}
# With several domains, the second three columns go in a panel under the first three.
_PANELS = (list(_HEADINGS)[:3], list(_HEADINGS)[3:])
_DOMAINS_ACROSS = 3
_LONGEST_DOMAIN = 20
_ROOMY_GAP = 5
_COUNTS = ("tasks", "coverage")
_STYLES = {"best": "textbf", "tied": "underline", "apart": "textit"}
_BOLD = 1.15  # How much wider bold is than regular type.
_LEGEND = (
    r"Percentages, with [95\% intervals] where enough tasks vary. \textbf{Bold}: the best. "
    r"\underline{Underlined}: cannot be told from the best (paired by task, Holm's correction). "
    r"$n$:~tasks. Drift:~total drift. GD:~goal drift. Omit.:~omission rate. "
    r"Cov.:~conversations that have a GD."
)


def latex_leaderboard(leaderboard: Table) -> str:
    rows, domains = by_row_name(leaderboard), domains_of(leaderboard)
    reasons = dict.fromkeys(s["note"] for row in rows.values() for s in row.values() if s["note"])
    marks = {reason: _letters(number) for number, reason in enumerate(reasons)}
    panels = _PANELS if len(domains) > 1 else (list(_HEADINGS),)
    font = FOOTNOTE if len(domains) >= _DOMAINS_ACROSS else FOOTNOTE._replace(gap=_ROOMY_GAP)
    blocks = [
        _block(rows, domains[start : start + _DOMAINS_ACROSS], panels, marks, font)
        for start in range(0, len(domains), _DOMAINS_ACROSS)
    ]
    notes = [_LEGEND]
    if marks:
        why = "; ".join(rf"$^{{{mark}}}$\,{text.for_latex(note)}" for note, mark in marks.items())
        notes.append(rf"\textit{{Italics}}: not ranked, and on its own tasks ({why}).")
    return assembled(
        [leaderboard.title, *leaderboard.notes],
        font,
        [lines for lines, _ in blocks],
        notes,
        max((width for _, width in blocks), default=0),
    )


def _block(
    rows: Rows, domains: list[str], panels: tuple[list[str], ...], marks: dict[str, str], font: Font
) -> tuple[list[str], float]:
    """A tabular of these domains, and its width."""
    rows = {name: row for name, row in rows.items() if row.keys() & set(domains)}
    titles = shortened(domains, _LONGEST_DOMAIN)
    numbers_width = 0.0
    for domain in domains:
        own = [row[domain] for row in rows.values() if domain in row]
        widths = [2 * font.gap + _width(columns, own) for columns in zip(*panels, strict=True)]
        title_width = 2 * font.gap + FOOTNOTE.width(titles[domain])
        numbers_width += 2 * font.gap + max(sum(widths), title_width)
    names = shortened(rows, LONGEST_NAME)
    name_width = min(TEXT_WIDTH - numbers_width, max(map(FOOTNOTE.width, names.values())))
    # An empty column stands before each domain, to keep it apart from its neighbour.
    spans = [title for domain in domains for title in ("", *[titles[domain]] * len(panels[0]))]
    body = spanning_lines(["", *spans], trim="")
    for panel in panels:
        headings = ["", *(_HEADINGS[column] for column in panel)] * len(domains)
        body += [r"\midrule"] * (panel is not panels[0]) + [line(["", *headings]), r"\midrule"]
        for name, row in rows.items():
            cells = [
                cell
                for domain in domains
                for cell in ("", *(_cell(row.get(domain), column, marks) for column in panel))
            ]
            body.append(line([wrapping(names[name], name_width, FOOTNOTE), *cells]))
    alignments = "c" + "".join("r" if column in _COUNTS else "l" for column in panels[0])
    return tabular("l" + alignments * len(domains), body), name_width + numbers_width


def _cell(row: Standing | None, column: str, marks: dict[str, str]) -> str:
    if row is None:
        return ""
    if row[column] is None:
        return "--"
    value = _value(row, column)
    # Digits are equally wide, so this lines up the units.
    padding = r"\phantom{0}" * (len(value) == 1 and column not in _COUNTS)
    mark = "apart" if row["set_apart"] else row.get(f"{column}_mark")
    if mark:
        value = rf"\{_STYLES[mark]}{{{value}}}"
    if column == "tasks" and row["note"]:
        return f"$^{{{marks[row['note']]}}}${value}"
    ends = _ends(row, column)
    return padding + value + (rf"\,{{{TINY.command}{ends}}}" if ends else "")


def _value(row: Standing, column: str) -> str:
    return str(row[column]) if column == "tasks" else hundredths(row[column])


def _ends(row: Standing, column: str) -> str:
    ends = "" if column in _COUNTS else interval(row, column)
    return ends and f"[{ends.replace('-', ',')}]"


def _width(columns: tuple[str, ...], standings: list[Standing]) -> float:
    """The width of one column of the tabular, which holds one of `columns` in each panel."""
    widths = [FOOTNOTE.width(re.sub(r"\$.*\$", "0", _HEADINGS[column])) for column in columns]
    for column in columns:
        for row in standings:
            value = _BOLD * FOOTNOTE.width(_value(row, column).zfill(2))
            mark = SCRIPT.width("m") if column == "tasks" and row["note"] else 0
            widths.append(value + mark + TINY.width(_ends(row, column)) + 1)
    return max(widths)


def _letters(number: int) -> str:
    """a to z, then aa and so on. A digit beside a count would read as part of it."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)
