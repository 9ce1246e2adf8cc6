"""Where and when drift happens: along the tasks, by turn, and by tool."""

from itertools import groupby, pairwise
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gd_sql.analysis.inference import curves, dynamics
from gd_sql.analysis.pools import by_domain_unless_told
from gd_sql.analysis.words.groups import group_of
from gd_sql.present.figures.groups import group_names, panel_titles, with_gold_mark
from gd_sql.present.figures.style import (
    BLUE,
    GREY,
    MOST_PANELS,
    VERMILION,
    Plot,
    blank,
    domain_label,
    first_of,
    label_edges,
    labels,
    legend,
    nothing_to_draw,
    panels,
    words_in_legend,
)
from gd_sql.present.text import exact
from gd_sql.store.runs import POOLED
from gd_sql.store.session import Session
from gd_sql.store.table import Record

_MOST_BOUNDARIES = 8
_MOST_TOOLS = 12


def sequence(session: Session) -> Plot:
    points = curves.sequence_curves(session).records()
    if not points:
        return nothing_to_draw("No scored simulation has a step.")
    series = {
        key: [*found] for key, found in groupby(points, lambda p: (p["experiment"], p["trial"]))
    }
    columns = 1 if len(series) < 4 else 2
    names = labels({experiment for experiment, _ in series}, 64 // columns)
    for run in session.runs:
        if run.experiment in names:
            names[run.experiment] = with_gold_mark(names[run.experiment], run.was_shown_gold)
    titles = [f"{names[experiment]}, trial {exact(trial)}" for experiment, trial in series]
    figure, axes = panels(titles, 1.35 if len(series) > 1 else 1.9, columns)
    for ax, found in zip(axes, series.values(), strict=True):
        step, gd, omission = (
            np.array([point[name] for point in found], np.float64)
            for name in ("step", "gd", "rolling_omission_rate")
        )
        marker = "o" if len(found) == 1 else ""
        keys = ax.plot(step, gd, color=VERMILION, linewidth=1.2, marker=marker, label="GD")
        keys += ax.plot(
            step, omission, "--", color=BLUE, linewidth=1, label="rolling omission rate"
        )
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        ax.set(ylim=(-0.05, 1.22), yticks=[0, 0.5, 1])
        _mark_domains(ax, found)
    label_edges(axes, f"Step across tasks ({session.settings['basis']})", "Rate")
    total = points[0]["sequences"]
    legend(
        figure, keys, 2, f"The {len(series)} longest of {total:,} sequences" * (total > len(series))
    )
    most = max(point["steps"] for point in points)
    footer = f"A point is the mean of up to {most:,} steps." * (most > 1)
    return Plot(figure, "Drift from task to task", footer)


def _mark_domains(ax: Axes, points: list[Record]) -> None:
    """Name each stretch of one domain, with a line between them."""
    stretches = [list(found) for _, found in groupby(points, lambda point: point["domain"])]
    look: dict[str, Any] = {
        "transform": ax.get_xaxis_transform(),
        "va": "top",
        "fontsize": 6.5,
        "color": GREY,
    }
    if len(stretches) > _MOST_BOUNDARIES:
        ax.text(points[0]["step"], 1, "several domains, interleaved", **look)
        return
    for before, after in pairwise(stretches):
        boundary = (before[-1]["step"] + after[0]["step"]) / 2
        ax.axvline(boundary, color=GREY, linewidth=0.7, linestyle=":", gid="boundary")
    place = ax.get_subplotspec()
    characters = 90 // (place.get_gridspec().ncols if place else 1)
    for stretch in stretches:
        name = domain_label(stretch[0]["domain"])
        room = characters * len(stretch) // len(points)
        middle = (stretch[0]["step"] + stretch[-1]["step"]) / 2
        ax.text(middle, 1, name if len(name) <= room else f"{name[:room]}.", ha="center", **look)


def error_by_turn(session: Session) -> Plot:
    table = dynamics.error_by_turn(session)
    rows = [row for row in table.records() if row["rule"] == session.settings["rule"]]
    if not rows:
        return nothing_to_draw("No scored simulation made a write.")
    groups = {group: list(found) for group, found in groupby(rows, group_of)}
    columns = 2 if len(groups) <= 4 else 3
    titles = panel_titles(session, table, 72 // columns)
    figure, axes = panels([titles[group] for group in groups], 1.75, columns)
    bands = sorted({(row["first_turn"], row["last_turn"]) for row in rows}, key=lambda b: b[0])
    ticks = [f"{first}\N{EN DASH}{last}" if last else f"{first}+" for first, last in bands]
    for ax, found in zip(axes, groups.values(), strict=False):
        x = [bands.index((row["first_turn"], row["last_turn"])) for row in found]
        # A line through the rates of a few writes would draw the eye to noise.
        sure = [np.nan if row["low"] is None else row["write_error_rate"] for row in found]
        ax.plot(x, sure, color=VERMILION, linewidth=0.8)
        for place, row in zip(x, found, strict=True):
            if row["low"] is not None:
                ax.vlines(place, row["low"], row["high"], color=VERMILION, linewidth=1)
            face = "white" if row["low"] is None else VERMILION
            ax.plot(place, row["write_error_rate"], "o", color=VERMILION, mfc=face, markersize=4)
            ax.text(place, 1.09, f"{row['writes']:,}", ha="center", fontsize=5.5, color=GREY)
        is_crowded = len(ticks) * min(columns, len(groups)) > 12
        ax.set_xticks(range(len(ticks)), ticks, rotation=90 if is_crowded else 0)
        ax.set(xlim=(-0.5, len(ticks) - 0.5), ylim=(-0.05, 1.2), yticks=[0, 0.5, 1])
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    label_edges(axes, "Turn", "Writes misaligned")
    keys = [
        Line2D([], [], color=VERMILION, marker="o", markersize=4, label="with a 95% interval"),
        Line2D(
            [], [], color=VERMILION, marker="o", markersize=4, mfc="white", label="too few tasks"
        ),
        words_in_legend("Grey numbers count the writes."),
    ]
    legend(figure, keys, 3, first_of(MOST_PANELS, len(groups), "groups"))
    return Plot(
        figure,
        "Errors by the turn of the write",
        "These rates are raw, and hard tasks have long conversations: the dynamics command "
        "controls for that.",
    )


def hotspots(session: Session) -> Plot:
    with by_domain_unless_told(session):
        table = curves.tool_totals(session)
        groups = group_names(session, table, 34)
    rows = table.records()[:_MOST_TOOLS]
    if not rows:
        return nothing_to_draw("No write is misaligned, and no gold write is omitted.")
    figure = blank(0.85 + 0.3 * len(rows))
    ax = figure.subfigs[0].add_subplot()
    places = np.arange(len(rows))
    keys = []
    for shift, part, whole, colour, hatch, name in (
        (-0.2, "misaligned", "writes", VERMILION, "////", "misaligned, of all writes"),
        (0.2, "omitted", "gold_writes", BLUE, None, "omitted, of all gold writes"),
    ):
        lengths = [row[part] for row in rows]
        bars = ax.barh(places + shift, lengths, 0.38, color=colour, hatch=hatch, label=name)
        ax.bar_label(bars, [f"{r[part]:,} of {r[whole]:,}" for r in rows], padding=3, fontsize=6.5)
        keys.append(Patch(facecolor=colour, hatch=hatch, label=name))
    tools = labels({row["tool"] for row in rows}, 36)
    names = []
    for row in rows:
        group = groups[group_of(row)].removeprefix(POOLED).strip()
        where = [domain_label(row["domain"])] * (len({run.domain for run in session.runs}) > 1)
        names.append(f"{tools[row['tool']]}\n{', '.join(filter(None, [*where, group]))}".strip())
    ax.set_yticks(places, names, fontsize=6.5, linespacing=1)
    ax.invert_yaxis()
    ax.margins(x=0.25, y=0.02)
    ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.set(xlabel="Writes")
    legend(figure, keys, 2, first_of(len(rows), len(table.rows), "rows"))
    return Plot(figure, "The tools with the most drift")
