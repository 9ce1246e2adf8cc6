"""The report: one HTML page, or the same content as Markdown."""

import base64
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2

from gd_sql._version import __version__
from gd_sql.analysis.shared import left_out, settings_in_words
from gd_sql.errors import QueryError
from gd_sql.present import cells, formats, text
from gd_sql.present.figures import draw_figures
from gd_sql.present.files import write_file
from gd_sql.present.report.drilldown import embed_conversations, link_to
from gd_sql.present.report.findings import findings
from gd_sql.present.report.sections import build_sections
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_SYNTHETIC_RUNS = "select run_name from runs where agent_implementation = 'synthetic' order by 1"


def write_report(session: Session, out: Path, baseline: str | None = None) -> None:
    if out.suffix.lower() in (".pdf", ".docx", ".tex"):
        raise QueryError(f"The report comes as .html or .md, not {out.suffix}.")
    has_data = any(run.simulations for run in session.runs)
    sections = build_sections(session, baseline) if has_data else []
    context: dict[str, Any] = {
        "version": __version__,
        "subject": _subject(session),
        "synthetic": ", ".join(name for (name,) in session.rows(_SYNTHETIC_RUNS)),
        "settings": settings_in_words(session),
        "resampling": f"{session.resamples:,} resamples, seed {session.seed}",
        "coverage": left_out(session),
        "findings": findings(session, sections),
        "sections": sections,
        "inputs": session.table(
            "select run_name, experiment, domain, agent_model, simulations, "
            "source_sha256 as sha256 from runs order by run_name"
        ).titled("Inputs"),
    }
    drawings = list(draw_figures(session, ["svg"], alone=False)) if sections else []
    if out.suffix.lower() in (".md", ".markdown"):
        # Markdown viewers refuse embedded images, so the figures go in a folder beside the file.
        folder = f"{out.stem}_figures"
        for drawing in drawings:
            write_file(out.parent / folder / f"{drawing.name}.svg", drawing.content)
        context["images"] = {d.name: quote(f"{folder}/{d.name}.svg") for d in drawings}
        page = _environment().get_template("report.md").render(context)
    else:
        prefix = "data:image/svg+xml;base64,"
        context["images"] = {
            d.name: prefix + base64.b64encode(d.content).decode() for d in drawings
        }
        context["drilldown"] = embed_conversations(session)
        page = _environment().get_template("report.html").render(context)
    write_file(out, page.encode())


def _subject(session: Session) -> str:
    experiments = {run.experiment for run in session.runs}
    return experiments.pop() if len(experiments) == 1 else f"{len(session.runs):,} runs"


def _links(table: Table) -> list[str | None]:
    """For each row, the link to its conversation."""
    if not {"run_id", "simulation_id"} <= set(table.columns):
        return [None] * len(table.rows)
    return [link_to(r["run_id"], r["simulation_id"] or "") for r in table.records()]


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("gd_sql.present.report"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    filters: dict[str, Callable[..., object]] = {
        "cells": lambda table: cells.cells(table, text.printable),
        "headings": cells.headings,
        "numeric_columns": cells.numeric_columns,
        "links": _links,
        "printable": text.printable,
        "markdown": text.for_markdown,
        "markdown_table": lambda table: formats.render(table, "markdown"),
    }
    environment.filters.update(filters)
    return environment
