"""The report: one HTML page, or the same content as Markdown."""

from pathlib import Path
from urllib.parse import quote

from gd_sql.analysis.pools import by_domain_unless_told
from gd_sql.errors import QueryError
from gd_sql.present.files import write_file
from gd_sql.present.report import assets, embedding
from gd_sql.present.report.evidence import Evidence
from gd_sql.present.report.outline import build_report, empty_report
from gd_sql.present.report.rendering import render
from gd_sql.store.session import Session


def write_report(session: Session, out: Path, baseline: str | None = None) -> None:
    """`baseline` is the run, experiment or model that the others are compared with."""
    suffix = out.suffix.lower()
    if suffix in (".pdf", ".docx", ".tex"):
        raise QueryError(f"The report comes as .html or .md, not {out.suffix}.")
    evidence = Evidence(session)
    has_simulations = bool(session.rows("from included_simulations limit 1"))
    report = build_report(session, evidence, baseline) if has_simulations else empty_report(session)
    if suffix in (".md", ".markdown"):
        images = _write_figures(session, out, baseline) if has_simulations else {}
        page = render("report.md", report=report, images=images)
    else:
        embedded = None
        if has_simulations:
            with by_domain_unless_told(session):
                embedded = embedding.embed(embedding.gather(session, evidence), evidence)
        page = render(
            "report.html",
            report=report,
            embedded=embedded,
            style=assets.style(),
            script=assets.script(),
        )
    write_file(out, page.encode())


def _write_figures(session: Session, out: Path, baseline: str | None) -> dict[str, str]:
    """Markdown viewers refuse embedded images, so the figures go in a folder beside the file."""
    from gd_sql.present.figures import write_figures

    folder = out.with_name(f"{out.stem}_figures")
    paths = write_figures(session, folder, ["svg"], baseline=baseline)
    return {path.stem: quote(f"{folder.name}/{path.name}") for path in paths}
