"""How scores relate to success and failure, with a panel for each group and domain."""

from itertools import groupby
from typing import Literal

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from gd_sql.analysis.inference import curves
from gd_sql.analysis.words.groups import group_of
from gd_sql.present.figures.groups import panel_titles
from gd_sql.present.figures.style import (
    BLUE,
    GREEN,
    GREY,
    MOST_PANELS,
    PALE,
    VERMILION,
    Plot,
    first_of,
    label_edges,
    legend,
    nothing_to_draw,
    panels,
)
from gd_sql.store.session import Session
from gd_sql.store.table import Record, Table

_OUTCOMES = {"success": ("successes", BLUE, None), "failure": ("failures", VERMILION, "////")}
_BIN_NAMES = ("0", "≤¼", "≤½", "≤¾", "<1", "1")
_CURVES: dict[str, tuple[str, str, Literal["-", "--", ":"]]] = {
    "gd_mean": ("mean GD", VERMILION, "-"),
    curves.FLAG: ("any mismatch, where there is a GD", GREY, "--"),
    "total_drift": ("total drift", GREEN, ":"),
}


def gd_by_outcome(session: Session) -> Plot:
    table = curves.gd_histogram(session)
    if not table.rows:
        return nothing_to_draw("No simulation has both a GD and a reward.")
    figure, groups, omitted = _panel_for_each(session, table, 1.8)
    for ax, rows in groups.items():
        for outcome, found in groupby(rows, lambda row: row["outcome"]):
            bins = list(found)
            _, colour, hatch = _OUTCOMES[outcome]
            is_failure = outcome == "failure"
            places = np.arange(len(bins)) + (0.2 if is_failure else -0.2)
            shares = [row["share"] or 0 for row in bins]
            ax.bar(places, shares, 0.38, color=colour, hatch=hatch, label=outcome)
            facts = f"{bins[0]['with_gd']:,} with a GD ({bins[0]['coverage']:.0%})"
            if bins[0]["omission_rate"] is not None:
                facts += f", omit {bins[0]['omission_rate']:.2f}"
            ax.text(-0.5, 1.21 - 0.12 * is_failure, facts, color=colour, fontsize=6.5)
        ax.set_xticks(range(len(_BIN_NAMES)), _BIN_NAMES)
        ax.set(xlim=(-0.6, len(_BIN_NAMES) - 0.4), ylim=(0, 1.33), yticks=[0, 0.5, 1])
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    label_edges(list(groups), "Mean GD of a simulation", "Of those with a GD")
    keys = [Patch(label=name, facecolor=c, hatch=h) for name, c, h in _OUTCOMES.values()]
    legend(figure, keys, 2, omitted)
    return Plot(figure, "GD in successes and in failures", '"omit" is the omission rate.')


def roc(session: Session) -> Plot:
    table = curves.roc_curves(session)
    if not table.rows:
        return nothing_to_draw("A ROC curve needs both successes and failures that are scored.")
    figure, groups, omitted = _panel_for_each(session, table, 2.2)
    for ax, rows in groups.items():
        ax.plot([0, 1], [0, 1], color=PALE, linewidth=0.7)
        lines = []
        for score, found in groupby(rows, lambda row: row["score"]):
            points = list(found)
            _, colour, dashes = _CURVES[score]
            x, y = ([p[axis] for p in points] for axis in ("successes_flagged", "failures_flagged"))
            text = f"{points[0]['auc']:.2f} ({points[0]['coverage']:.0%})"
            lines += ax.plot(x, y, dashes, color=colour, linewidth=1.4, label=text, gid=score)
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), box_aspect=1, anchor="W")
        ax.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        key = ax.legend(handles=lines, title="AUC (coverage)", loc="lower right", fontsize=6.5)
        key.set(frame_on=True)
        key.get_frame().set(edgecolor="none", alpha=0.8)
    label_edges(list(groups), "Successes flagged", "Failures flagged")
    keys = [Line2D([], [], color=c, linestyle=s, label=name) for name, c, s in _CURVES.values()]
    legend(figure, keys, 3, omitted)
    return Plot(figure, "How well each score tells failures from successes")


def _panel_for_each(
    session: Session, table: Table, height: float
) -> tuple[Figure, dict[Axes, list[Record]], str]:
    groups = {group: list(rows) for group, rows in groupby(table.records(), group_of)}
    columns = 2 if len(groups) in (1, 2, 4) else 3
    titles = panel_titles(session, table, 72 // columns)
    height = height if columns == 2 else min(height, 1.85)
    figure, axes = panels([titles[group] for group in groups], height, columns)
    omitted = first_of(MOST_PANELS, len(groups), "groups")
    return figure, dict(zip(axes, groups.values(), strict=False)), omitted
