"""The look that all figures share."""

import textwrap
from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any, NamedTuple

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.lines import Line2D

from gd_sql.analysis.words.groups import NO_DOMAIN
from gd_sql.present.names import shortened
from gd_sql.present.text import printable

# Okabe and Ito's colours, which colour-blind readers can tell apart. Shape repeats each contrast.
BLUE, VERMILION, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"
PALETTE = (BLUE, VERMILION, GREEN, "#E69F00", "#CC79A7", "#56B4E9", "#F0E442")
PALE = "#CCCCCC"

# In inches: the text of a NeurIPS or ICLR page. Type is sized to be read at this width.
WIDTH = 5.5
MOST_PANELS = 12

_CHINESE_FONTS = (
    "Microsoft YaHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "WenQuanYi Zen Hei",
)


class Plot(NamedTuple):
    """A figure, and the words that a caption would replace."""

    figure: Figure
    title: str = ""
    footer: str = ""


def style() -> dict[Any, Any]:
    installed = {font.name for font in fontManager.ttflist}
    fallback = [name for name in _CHINESE_FONTS if name in installed][:1]
    return {
        "font.family": ["DejaVu Sans", *fallback, "sans-serif"],
        "font.size": 7.5,
        "axes.titlesize": 8,
        "axes.linewidth": 0.6,
        "xtick.labelsize": 7,
        "ytick.labelsize": 7,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "legend.fontsize": 7,
        "legend.title_fontsize": 7,
        "legend.columnspacing": 1.4,
        "legend.handletextpad": 0.5,
        "hatch.linewidth": 0.6,
        "hatch.color": "white",
        "savefig.dpi": 200,
        "pdf.fonttype": 42,  # Publishers refuse Type 3 fonts.
        "svg.hashsalt": "gd-sql",
        # Names come from the data, and a $ in one is not mathematics.
        "text.parse_math": False,
        "text.usetex": False,
    }


def blank(height: float) -> Figure:
    """Draw in its one subfigure, so that a legend there does not collide with the title."""
    figure = Figure((WIDTH, height), layout="constrained")
    figure.subfigures()
    return figure


def panels(titles: Sequence[str], height: float, columns: int = 2) -> tuple[Figure, list[Axes]]:
    """A panel of this height for each title, up to MOST_PANELS. They share the y axis."""
    shown = titles[:MOST_PANELS]
    columns = min(columns, len(shown))
    rows = ceil(len(shown) / columns)
    figure = blank(height * rows + 0.45)
    axes: list[Axes] = []
    for index, title in enumerate(shown):
        ax = figure.subfigs[0].add_subplot(
            rows, columns, index + 1, sharey=axes[0] if axes else None
        )
        ax.set_title(title)
        ax.tick_params(labelleft=index % columns == 0)
        axes.append(ax)
    return figure, axes


def label_edges(axes: Sequence[Axes], x: str, y: str) -> None:
    """Name the axes of a grid once along each edge."""
    for index, ax in enumerate(axes):
        place = ax.get_subplotspec()
        columns = place.get_gridspec().ncols if place else 1
        ax.set(
            xlabel=x if index + columns >= len(axes) else "", ylabel="" if index % columns else y
        )


def legend(figure: Figure, handles: Iterable[Artist], columns: int, omitted: str = "") -> None:
    """`omitted` says what the figure leaves out, which stays even when the title goes."""
    figure.subfigs[0].legend(
        handles=[*handles], loc="outside upper center", ncols=columns, title=omitted or None
    )


def words_in_legend(words: str) -> Line2D:
    return Line2D([], [], linestyle="", label=words)


def first_of(shown: int, total: int, what: str) -> str:
    return f"The first {shown} of {total:,} {what}" if total > shown else ""


def nothing_to_draw(reason: str) -> Plot:
    figure = blank(1)
    figure.text(0.5, 0.6, reason, ha="center", va="center", color=GREY)
    return Plot(figure)


def add_words(figure: Figure, title: str, footer: str) -> None:
    """The figure grows to hold them, so that its panels are as large as without."""
    title, footer = textwrap.fill(printable(title), 80), textwrap.fill(printable(footer), 115)
    lines = len(title.splitlines()) + len(footer.splitlines())
    figure.set_figheight(figure.get_figheight() + 0.1 + 0.12 * lines)
    if title:
        figure.suptitle(title, x=0.01, ha="left", fontsize=8.5, fontweight="bold")
    figure.supxlabel(footer, x=0.01, ha="left", fontsize=6, color=GREY)


def labels(names: Iterable[object], width: int) -> dict[Any, str]:
    """Names from the data, short enough for a figure and still distinct."""
    texts = {name: printable(str(name)) for name in names}
    short = shortened(list(texts.values()), width)
    return {name: short[text] for name, text in texts.items()}


def label(name: object, width: int = 44) -> str:
    return labels([name], width)[name]


def domain_label(domain: str | None) -> str:
    return NO_DOMAIN if domain is None else label(domain, 26)
