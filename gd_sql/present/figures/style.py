"""The look that all figures share."""

import textwrap
from math import ceil
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager

from gd_sql.present.text import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shape repeats each contrast.
BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"

_PANEL_WIDTH = 3.6
_CHINESE_FONTS = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
)


def style(*, embed_glyphs: bool) -> dict[Any, Any]:
    installed = {font.name for font in fontManager.ttflist}
    fallback = [name for name in _CHINESE_FONTS if name in installed][:1]
    return {
        "font.family": ["DejaVu Sans", *fallback, "sans-serif"],
        "font.size": 8,
        "axes.titlesize": 9,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "legend.fontsize": 7,
        "hatch.color": "white",
        "savefig.dpi": 200,
        "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
        "svg.fonttype": "path" if embed_glyphs else "none",
        "svg.hashsalt": "gd-sql",
        # Names come from the data, and a $ in one is not mathematics.
        "text.parse_math": False,
        "text.usetex": False,
    }


def panels(count: int, height: float, columns: int = 2) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = ceil(count / columns)
    width = _PANEL_WIDTH * (columns if columns > 1 else 1.5)
    figure = Figure((width, height * rows), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, index + 1) for index in range(count)]


def nothing_to_draw(reason: str) -> Figure:
    figure = Figure((1.5 * _PANEL_WIDTH, 1), layout="constrained")
    figure.text(0.5, 0.6, reason, ha="center", va="center", color=GREY)
    return figure


def footnote(figure: Figure, text: str) -> None:
    characters = int(figure.get_figwidth() * 19)
    figure.supxlabel(textwrap.fill(printable(text), characters), fontsize=6, color=GREY)


def label(text: object, length: int = 44) -> str:
    """A name from the data, short enough for a title. Both ends stay, since either may differ."""
    name = printable(str(text))
    return name if len(name) <= length else f"{name[: length // 2 - 1]}...{name[2 - length // 2 :]}"


def domain_label(domain: str | None) -> str:
    return "unknown domain" if domain is None else label(domain, 30)
