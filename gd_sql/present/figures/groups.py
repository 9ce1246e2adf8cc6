"""Naming the groups of a table in a figure, and listing them down its side."""

import textwrap
from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import blended_transform_factory

from gd_sql.analysis.shown_gold import marked
from gd_sql.analysis.words.groups import group_of
from gd_sql.present.figures.style import blank, domain_label, labels
from gd_sql.store.runs import POOLED
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table

Group = tuple[str, str | None]

_MOST_ROWS = 36
_MOST_DOMAINS = 6
_ROW_HEIGHT = 0.155


class Block(NamedTuple):
    """Rows under a heading, each with its name."""

    heading: str
    names: list[str]
    rows: list[Record]


def group_names(session: Session, table: Table, width: int) -> dict[Group, str]:
    short = labels({row["group_name"] for row in table.records()}, width)
    marks = _gold_marks(session, table)
    return {group: short[group[0]] + mark for group, mark in marks.items()}


def with_gold_mark(name: str, was_shown_gold: bool) -> str:
    """The name of a group that was split by mode says so already."""
    return f"{name} (shown gold)" if was_shown_gold and not name.endswith("gold)") else name


def _gold_marks(session: Session, table: Table) -> dict[Group, str]:
    rows = table.records()
    marks = dict.fromkeys(map(group_of, rows), "")
    for group in (group_of(rows[place]) for place in marked(session, table).starred):
        if not group[0].endswith("gold)"):  # A model's name says so already.
            marks[group] = " (some shown gold)" if group[0] == POOLED else " (shown gold)"
    return marks


def panel_titles(session: Session, table: Table, width: int) -> dict[Group, str]:
    """The domain, and the group too unless that is all of the domain's runs."""
    names, marks = group_names(session, table, width), _gold_marks(session, table)
    is_by_domain = "by" not in session.options or session.options["by"] == "domain"
    titles: dict[Group, str] = {}
    for (group, domain), name in names.items():
        if is_by_domain and domain is not None:
            runs = sum(run.domain == domain and run.simulations > 0 for run in session.runs)
            size = f", {runs:,} runs" if runs > 1 else ""
            title = domain_label(domain) + size + marks[group, domain]
            titles[group, domain] = textwrap.fill(title, width + 2)
        else:
            titles[group, domain] = f"{domain_label(domain)}\n{textwrap.fill(name, width + 2)}"
    return titles


def listing(
    blocks: Sequence[Block], widths: Sequence[float], margin: float
) -> tuple[Figure, list[Axes], list[tuple[float, Record]]]:
    """Panels side by side that share a list of rows, and the height at which each row lies."""
    placed, headings, y = [], {}, 0.0
    for block in blocks:
        headings[y] = block.heading
        placed += [(y + 1 + index, row) for index, row in enumerate(block.rows)]
        y += len(block.rows) + 1.3
    figure = blank(margin + _ROW_HEIGHT * y)
    grid = figure.subfigs[0].subplots(1, len(widths), width_ratios=widths, squeeze=False)
    axes = list(grid[0])
    for ax in axes:
        ax.set(ylim=(y - 0.6, -0.6), yticks=[])
        ax.spines["left"].set_visible(False)
    axes[0].set_yticks([y for y, _ in placed], [name for b in blocks for name in b.names])
    axes[0].tick_params(axis="y", length=0)
    # A heading starts at the figure's edge, and may run on over the panels.
    edge = blended_transform_factory(figure.transFigure, axes[0].transData)
    for y, heading in headings.items():
        text = figure.text(0.01, y, heading, transform=edge, va="center", fontweight="bold")
        text.set(in_layout=False, bbox={"color": "white", "pad": 1})
    return figure, axes, placed


def by_domain(
    rows: list[Record], heading: Callable[[list[Record]], str], name: Callable[[Record], str]
) -> tuple[list[Block], str]:
    """A block for each domain, cut so that the figure fits a page, and what was left out."""
    domains = [list(found) for _, found in groupby(rows, lambda row: row["domain"])]
    shown = sorted(domains, key=len, reverse=True)[:_MOST_DOMAINS]
    most = _MOST_ROWS
    while sum(min(len(rows), most) for rows in shown) > _MOST_ROWS:
        most -= 1
    blocks = []
    for found in filter(shown.__contains__, domains):
        cut = f" (the first {most} of {len(found):,})" * (len(found) > most)
        blocks.append(Block(heading(found) + cut, [*map(name, found[:most])], found[:most]))
    omitted = f"The {len(shown)} largest of {len(domains):,} domains"
    return blocks, omitted * (len(shown) < len(domains))


def text_column(ax: Axes, title: str, cells: list[tuple[float, str]]) -> None:
    ax.set_axis_off()
    ax.set_title(title, loc="right", fontsize=7)
    for y, cell in cells:
        ax.text(1, y, cell, ha="right", va="center", fontsize=7)
