"""Figures for papers."""

import io
from collections.abc import Sequence
from pathlib import Path

import matplotlib

from gd_sql.analysis.conversations.lookup import find_simulation
from gd_sql.analysis.notes import left_out, settings_in_words
from gd_sql.errors import QueryError
from gd_sql.present.figures import causes, comparing, drift, outcomes, specimen
from gd_sql.present.figures.style import Plot, add_words, style
from gd_sql.present.files import write_file
from gd_sql.store.session import Session

# No dates, so that the same data gives the same file.
_METADATA: dict[str, dict[str, None]] = {
    "pdf": {"CreationDate": None},
    "svg": {"Date": None},
    "png": {},
}


def plots(
    session: Session, simulation: str | None = None, baseline: str | None = None
) -> dict[str, Plot]:
    """Every figure by name. One with nothing to show says so, so that no stale file survives."""
    key = find_simulation(session, simulation)[1] if simulation else None
    return {
        "leaderboard": comparing.leaderboard(session),
        "differences": comparing.differences(session, baseline),
        "causes": causes.causes(session),
        "error_by_turn": drift.error_by_turn(session),
        "specimen": specimen.specimen(session, key),
        "sequence": drift.sequence(session),
        "hotspots": drift.hotspots(session),
        "gd_by_outcome": outcomes.gd_by_outcome(session),
        "roc": outcomes.roc(session),
    }


def write_figures(
    session: Session,
    out: Path,
    formats: Sequence[str],
    simulation: str | None = None,
    *,
    bare: bool = False,
    baseline: str | None = None,
) -> list[Path]:
    """A `bare` figure has no title and no footer. `baseline` is that of the paired differences."""
    if unknown := set(formats) - _METADATA.keys():
        raise QueryError(f"Figures come as pdf, svg or png, not {min(unknown)}.")
    if out.suffix.lower().lstrip(".") in _METADATA:
        raise QueryError(f"There are several figures, so name a folder for them rather than {out}.")
    scope = f"{settings_in_words(session).capitalize()}. {left_out(session, with_advice=False)}"
    paths = []
    with matplotlib.rc_context(style()):
        for name, (figure, title, footer) in plots(session, simulation, baseline).items():
            if not bare:
                add_words(figure, title, f"{footer} {scope}".strip())
            for file_format in formats:
                content = io.BytesIO()
                figure.savefig(content, format=file_format, metadata=_METADATA[file_format])
                paths.append(out / f"{name}.{file_format}")
                write_file(paths[-1], content.getvalue())
    return paths
