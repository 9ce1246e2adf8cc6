"""A conversation that the user names, as text and as HTML for a notebook."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

from gd_sql.analysis.conversations.alignment import align
from gd_sql.analysis.conversations.lookup import find_other, find_simulation
from gd_sql.analysis.conversations.records import conversations
from gd_sql.errors import QueryError
from gd_sql.present.screen import COLUMNS
from gd_sql.present.text import BLOCKS, printable, printable_lines, wrapped
from gd_sql.present.transcript import Line, side_by_side, transcript
from gd_sql.store.session import Options, Session, open_session
from gd_sql.store.table import Record

_MARGIN = 15
# Text keeps the notebook's own colour, and tints are see-through, so that dark themes work too.
_STYLES = {
    "plain": "",
    "strong": "font-weight:bold",
    "quiet": "opacity:.7",
    "good": "background:rgba(0,158,115,.18)",
    "bad": "background:rgba(213,94,0,.18)",
    "mark": "font-weight:bold;background:rgba(240,200,0,.3)",
}


@dataclass(frozen=True, repr=False)
class Transcript:
    """Shows itself in a notebook, and prints as `gd-sql show` does. `record` is its data."""

    record: Record
    other: Record | None = None
    reasoning: bool = False
    full: bool = False

    def records(self) -> list[Record]:
        if not self.other:
            return [self.record]
        return [self.record | {"alignment": align(self.record, self.other)}, self.other]

    def text(self, blocks: str = BLOCKS) -> str:
        return "".join(f"{row}\n" for line in self._lines(blocks) for row in _as_text(line))

    def __repr__(self) -> str:
        return self.text()

    def _repr_html_(self) -> str:
        rows = "".join(map(_as_html, self._lines(BLOCKS)))
        # The classes keep MathJax from reading the text between two prices as a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore" style="line-height:1.4">{rows}</div>'

    def _lines(self, blocks: str) -> list[Line]:
        if self.other:
            return list(side_by_side(self.record, self.other))
        return list(transcript(self.record, blocks, reasoning=self.reasoning, full=self.full))


def view(
    db: Path,
    options: Options,
    simulation: str | int | None = None,
    *,
    task: str | int | None = None,
    trial: int | None = None,
    against: str | int | None = None,
    reasoning: bool = False,
    full: bool = False,
) -> Transcript:
    """The selection in `options` picks the simulation. `against` is sought in every run."""
    with open_session(db, options) as session:
        _, key = find_simulation(session, _as_name(simulation), _as_name(task), trial)
        record = _read(session, key)
    if against is None:
        return Transcript(record, None, reasoning, full)
    everywhere = options.copy()
    for selection in ("runs", "experiments", "domains"):
        everywhere.pop(selection, None)  # type: ignore[misc]
    with open_session(db, everywhere) as session:
        return Transcript(record, _read(session, find_other(session, key, str(against))))


def _as_name(name: str | int | None) -> str | None:
    return None if name is None else str(name)


def _read(session: Session, key: int) -> Record:
    session.narrow([run for run in session.runs if 0 <= key - run.first_key < run.simulations], key)
    if found := conversations(session, [key]):
        return found[0]
    raise QueryError("That simulation is left out by --exclude-task or --exclude-cause.")


def _as_text(line: Line) -> list[str]:
    margin = 0 if line.label is None else _MARGIN
    text = f"==== {line.text} ====" if line.tone == "mark" else line.text.strip()
    rows = [row for own in printable_lines(text) for row in wrapped(own, COLUMNS - margin) or [""]]
    labels = [printable(line.label or "")[: _MARGIN - 1]] + [""] * (len(rows) - 1)
    return [f"{label:<{margin}}{row}".rstrip() for label, row in zip(labels, rows, strict=True)]


def _as_html(line: Line) -> str:
    text = escape("\n".join(printable_lines(line.text.strip())))
    cells = f'<div style="flex:1;white-space:pre-wrap;overflow-wrap:anywhere">{text}</div>'
    if line.label is not None:
        label = escape(printable(line.label))
        cells = (
            f'<div style="width:16ch;white-space:pre;font-family:monospace">{label}</div>{cells}'
        )
    return f'<div style="display:flex;min-height:.7em;{_STYLES[line.tone]}">{cells}</div>'
