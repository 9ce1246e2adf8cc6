"""The leaderboard as a paper's main table: models as rows, and domains as columns."""

from gd_sql.analysis.leaderboard import Standing
from gd_sql.present import text
from gd_sql.present.latex_pieces import (
    FOOTNOTE,
    SCRIPT,
    TEXT_WIDTH,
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
_LONGEST_NAME = 56
_LONGEST_DOMAIN = 20
_BOLD = 1.15
_LEGEND = (
    r"Percentages, with 95\% intervals where enough tasks vary. \textbf{Bold}: the best. "
    r"\underline{Underlined}: cannot be told from the best (paired by task, Holm's correction). "
    r"$n$: tasks. Drift: total drift. GD: goal drift. Omit.: omission rate. "
    r"Cov.: conversations that have a GD."
)


def latex_leaderboard(leaderboard: Table) -> str:
    rows, domains = by_row_name(leaderboard), domains_of(leaderboard)
    reasons = dict.fromkeys(s["note"] for row in rows.values() for s in row.values() if s["note"])
    marks = {reason: _letters(number) for number, reason in enumerate(reasons)}
    panels = _PANELS if len(domains) > 1 else (list(_HEADINGS),)
    blocks = [
        _block(rows, domains[start : start + _DOMAINS_ACROSS], panels, marks)
        for start in range(0, len(domains), _DOMAINS_ACROSS)
    ]
    notes = [_LEGEND]
    if marks:
        why = "; ".join(rf"$^{{{mark}}}$\,{text.for_latex(note)}" for note, mark in marks.items())
        notes.append(rf"\textit{{Italics}}: not ranked, and on its own tasks ({why}).")
    return assembled(
        [leaderboard.title, *leaderboard.notes],
        FOOTNOTE,
        [lines for lines, _ in blocks],
        notes,
        max((width for _, width in blocks), default=0),
    )


def _block(
    rows: Rows, domains: list[str], panels: tuple[list[str], ...], marks: dict[str, str]
) -> tuple[list[str], float]:
    """A tabular of these domains, and its width."""
    rows = {name: row for name, row in rows.items() if row.keys() & set(domains)}
    numbers_width = sum(
        2 * FOOTNOTE.gap + _width(columns, [row[domain] for row in rows.values() if domain in row])
        for domain in domains
        for columns in zip(*panels, strict=True)
    )
    names = shortened(rows, _LONGEST_NAME)
    name_width = min(TEXT_WIDTH - numbers_width, max(map(FOOTNOTE.width, names.values())))
    titles = shortened(domains, _LONGEST_DOMAIN)
    body = spanning_lines(["", *(titles[domain] for domain in domains for _ in panels[0])])
    for panel in panels:
        body += [r"\midrule"] * (panel is not panels[0])
        body += [line(["", *(_HEADINGS[c] for _ in domains for c in panel)]), r"\midrule"]
        for name, row in rows.items():
            cells = (_cell(row.get(domain), c, marks) for domain in domains for c in panel)
            body.append(line([wrapping(names[name], name_width, FOOTNOTE), *cells]))
    alignments = "".join("r" if c in ("tasks", "coverage") else "l" for c in panels[0])
    return tabular("l" + alignments * len(domains), body), name_width + numbers_width


def _cell(row: Standing | None, column: str, marks: dict[str, str]) -> str:
    if row is None:
        return ""
    if row[column] is None:
        return "--"
    value = _value(row, column)
    # Digits are equally wide, so this lines up the units.
    padding = r"\phantom{0}" * (len(value) == 1 and column not in ("tasks", "coverage"))
    style = {"best": "textbf", "tied": "underline"}.get(row.get(f"{column}_mark") or "")
    if style := "textit" if row["set_apart"] else style:
        value = rf"\{style}{{{value}}}"
    if column == "tasks":
        return (f"$^{{{marks[row['note']]}}}$" if row["note"] else "") + value
    ends = interval(row, column).replace("-", "--") if column != "coverage" else ""
    return padding + value + (rf"\,{{\scriptsize\,{ends}}}" if ends else "")


def _value(row: Standing, column: str) -> str:
    return str(row[column]) if column == "tasks" else hundredths(row[column])


def _width(columns: tuple[str, ...], standings: list[Standing]) -> float:
    """Of one column of the tabular, which holds one of `columns` in each panel."""
    widths = [FOOTNOTE.width("Success0" if "success_rate" in columns else "Cov.")]
    for column in columns:
        for row in standings:
            width = _BOLD * FOOTNOTE.width(_value(row, column).zfill(2))
            if column == "tasks":
                width += SCRIPT.width("m") * bool(row["note"])
            elif column != "coverage":
                width = max(width + SCRIPT.width(" " + interval(row, column)), 28)
            widths.append(width)
    return max(widths)


def _letters(number: int) -> str:
    """a to z, then aa and so on. A digit beside a count would read as part of it."""
    return (_letters(number // 26 - 1) if number >= 26 else "") + chr(ord("a") + number % 26)
