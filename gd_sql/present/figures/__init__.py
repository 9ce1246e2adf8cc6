"""Figures for papers and for the report."""

import io
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import matplotlib
from matplotlib.figure import Figure

from gd_sql.analysis.conversation import find_simulation
from gd_sql.analysis.shared import left_out, settings_in_words
from gd_sql.errors import QueryError
from gd_sql.present.figures import drift, outcomes
from gd_sql.present.figures.style import footnote, style
from gd_sql.present.files import write_file
from gd_sql.store.session import Session

# No dates, so that the same data gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


class Drawing(NamedTuple):
    name: str
    file_format: str
    content: bytes


def draw_figures(
    session: Session, formats: Sequence[str], simulation: str | None = None, *, alone: bool
) -> Iterator[Drawing]:
    """A figure that stands `alone` states its settings, carries its glyphs, and may be empty."""
    if unknown := set(formats) - _METADATA.keys():
        raise QueryError(f"Figures come as pdf, svg or png, not {min(unknown)}.")
    key = find_simulation(session, simulation)[1] if simulation else None
    with matplotlib.rc_context(style(embed_glyphs=alone)), warnings.catch_warnings():
        if not alone:  # The browser supplies whatever glyph this machine's fonts lack.
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figures: dict[str, Figure] = {
            "specimen": drift.specimen(session, key),
            "sequence": drift.sequence(session),
            "hotspots": drift.hotspots(session),
            "gd_by_outcome": outcomes.gd_by_outcome(session),
            "roc": outcomes.roc(session),
        }
        for name, figure in figures.items():
            if not alone and not figure.axes:
                continue
            if alone:
                scope = left_out(session, with_advice=False)
                footnote(figure, f"{settings_in_words(session).capitalize()}. {scope}")
            for file_format in formats:
                out = io.BytesIO()
                figure.savefig(out, format=file_format, metadata=_METADATA[file_format])
                yield Drawing(name, file_format, out.getvalue())


def write_figures(
    session: Session,
    out: Path,
    formats: Sequence[str],
    simulation: str | None = None,
    *,
    bare: bool = False,
    baseline: str | None = None,
) -> list[Path]:
    if out.suffix.lower().lstrip(".") in _METADATA:
        raise QueryError(f"There are five figures, so name a folder for them rather than {out}.")
    paths = []
    for drawing in draw_figures(session, formats, simulation, alone=True):
        paths.append(out / f"{drawing.name}.{drawing.file_format}")
        write_file(paths[-1], drawing.content)
    return paths
