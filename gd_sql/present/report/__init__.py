"""The report: one HTML page, or the same content as Markdown."""

from pathlib import Path
from urllib.parse import quote

from gd_sql.errors import QueryError
from gd_sql.present.files import write_file
from gd_sql.present.report import rendering
from gd_sql.present.report.embedding import Explorer
from gd_sql.present.report.evidence import Evidence
from gd_sql.present.report.outline import build_report, empty_report
from gd_sql.store.session import Session


def write_report(session: Session, out: Path, baseline: str | None = None) -> None:
    """`baseline` is the run, experiment or model that the others are compared with."""
    suffix = out.suffix.lower()
    if suffix in (".pdf", ".docx", ".tex"):
        raise QueryError(f"The report comes as .html or .md, not {out.suffix}.")
    is_markdown = suffix in (".md", ".markdown")
    if not session.rows("from included_simulations limit 1"):
        report = empty_report(session)
        content = rendering.markdown(report, {}) if is_markdown else rendering.page(report, None)
    elif is_markdown:
        report = build_report(session, Evidence(session), baseline)
        content = rendering.markdown(report, _write_figures(session, out, baseline))
    else:
        evidence = Evidence(session)
        explorer = Explorer(evidence)
        report = build_report(session, evidence, baseline, explorer)
        content = rendering.page(report, explorer.embedded())
    write_file(out, content.encode())


def _write_figures(session: Session, out: Path, baseline: str | None) -> dict[str, str]:
    """Markdown viewers refuse embedded images, so the figures go in a folder beside the file."""
    from gd_sql.present.figures import write_figures

    folder = out.with_name(f"{out.stem}_figures")
    paths = write_figures(session, folder, ["svg"], baseline=baseline)
    return {path.stem: quote(f"{folder.name}/{path.name}") for path in paths}
