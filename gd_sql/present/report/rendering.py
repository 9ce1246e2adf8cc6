"""Filling the templates."""

from collections.abc import Callable, Iterable
from functools import cache

import jinja2
from markupsafe import Markup, escape

from gd_sql.analysis.words.glossary import plain
from gd_sql.present import formats, text
from gd_sql.present.report import assets
from gd_sql.present.report.content import Report
from gd_sql.present.report.embedding import Embedded
from gd_sql.present.report.tables import href, html_table


def prepare() -> None:
    """Compile the page's templates now, while another thread is still at work."""
    for name in _environment().list_templates(["html"]):
        _environment().get_template(name)


def page(report: Report, embedded: Embedded | None) -> str:
    template = _environment().get_template("report.html")
    return template.render(
        report=report, embedded=embedded, style=assets.style(), script=assets.script()
    )


def markdown(report: Report, images: dict[str, str]) -> str:
    return _environment().get_template("report.md").render(report=report, images=images)


def _prose(sentence: str) -> Markup:
    return Markup(text.COMMAND.sub(r"<code>\1</code>", str(escape(text.printable(sentence)))))


def _polyline(points: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{1000 * x:.0f},{1000 * (1 - y):.0f}" for x, y in points)


@cache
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
        "printable": text.printable,
        "prose": _prose,
        "percent": lambda share: f"{100 * share:.1f}%",
        "polyline": _polyline,
        "markdown": text.prose_for_markdown,
        "markdown_table": lambda table: formats.render(table, "markdown"),
    }
    environment.filters.update(filters)
    environment.globals.update(href=href, plain=plain, html_table=html_table)
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}
    return environment
