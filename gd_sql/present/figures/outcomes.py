"""How scores relate to success and failure, with a panel for each domain."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gd_sql.analysis.pools import samples
from gd_sql.analysis.shared import pool_name
from gd_sql.analysis.statistics.separation import Cells, roc_points, separation
from gd_sql.present.figures.style import (
    BLUE,
    GREEN,
    GREY,
    VERMILION,
    label,
    nothing_to_draw,
    panels,
)
from gd_sql.present.text import readable
from gd_sql.store.session import Session
from gd_sql.store.table import Row

_MAX_PANELS = 12
_BINS = ("0", "0-.25", ".25-.5", ".5-.75", ".75-1", "1")


def gd_by_outcome(session: Session) -> Figure:
    with session.using(by="domain"):
        session.keep("simulation_scores")
        groups = session.table(
            "from validity where outcome != 'no_reward' "
            "qualify sum(with_gd) over (partition by group_name, domain) > 0 "
            "order by domain, group_name, outcome desc"
        ).records()
        binned = session.rows(
            "select group_name, domain, outcome, if(gd_mean = 1, 5, ceil(gd_mean * 4)::integer), "
            "count(*) from simulation_scores where gd_mean is not null group by all"
        )
    counts = {row[:4]: row[4] for row in binned}
    pools = list(dict.fromkeys((group["group_name"], group["domain"]) for group in groups))
    if not pools:
        return nothing_to_draw("No simulation has both a GD and a reward.")
    figure, axes = _panel_for_each(session, pools, 2.7)
    for group in groups:
        pool = (group["group_name"], group["domain"])
        if (ax := axes.get(pool)) is None:
            continue
        is_failure = group["outcome"] == "failure"
        heights = [counts.get((*pool, group["outcome"], i), 0) for i in range(len(_BINS))]
        ax.bar(
            np.arange(len(_BINS)) + (0.2 if is_failure else -0.2),
            np.array(heights) / max(group["with_gd"], 1),
            0.38,
            color=VERMILION if is_failure else BLUE,
            hatch="////" if is_failure else None,
            label=f"{group['outcome']}: {group['with_gd']:,} of {group['simulations']:,} "
            f"have a GD; omission rate {readable(group['omission_rate'])}",
        )
    for ax in axes.values():
        ax.set_xticks(range(len(_BINS)), _BINS)
        ax.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        ax.set(ylim=(0, 1.28))
        ax.set(xlabel="Mean GD of a simulation", ylabel="Share of those with a GD")
        ax.legend(loc="upper left", borderaxespad=0.1, handlelength=1.2)
    return figure


def roc(session: Session) -> Figure:
    with session.using(by="domain"):
        session.keep("simulation_scores")
        each = samples(session, "simulation_scores", ["gd_mean", "total_drift"])
        found = {(*group, name): cells[name] for group, cells, _ in each for name in cells}
    pools = [key[:2] for key, cells in found.items() if key[2] == "total_drift" and _has_auc(cells)]
    if not pools:
        return nothing_to_draw("A ROC curve needs both successes and failures that are scored.")
    figure, axes = _panel_for_each(session, pools, 3.3)
    for pool, ax in axes.items():
        ax.plot([0, 1], [0, 1], color="#BBBBBB", linewidth=0.8)
        gd = found[*pool, "gd_mean"]
        if _has_auc(gd):
            flag = gd._replace(value=np.where(np.isnan(gd.value), np.nan, gd.is_flagged))
            _curve(ax, gd, "GD", VERMILION, "-")
            _curve(ax, flag, "any mismatch", GREY, "--")
        _curve(ax, found[*pool, "total_drift"], "total drift", GREEN, ":")
        ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        ax.set(xlabel="Share of successes flagged", ylabel="Share of failures flagged")
        ax.legend(loc="lower right", frameon=True, edgecolor="none", framealpha=0.85)
    return figure


def _panel_for_each(
    session: Session, pools: list[Row], height: float
) -> tuple[Figure, dict[Row, Axes]]:
    figure, axes = panels(min(len(pools), _MAX_PANELS), height)
    for ax, pool in zip(axes, pools, strict=False):
        ax.set_title(label(pool_name(session, *pool)))
    if len(pools) > _MAX_PANELS:
        figure.suptitle(f"The first {_MAX_PANELS} of {len(pools):,} panels")
    return figure, dict(zip(pools, axes, strict=False))


def _has_auc(cells: Cells) -> bool:
    return separation(cells, None).auc is not None


def _curve(ax: Axes, cells: Cells, name: str, colour: str, line: str) -> None:
    result = separation(cells, None)
    text = f"{name}: AUC {result.auc:.3f}, coverage {result.coverage:.0%}"
    ax.plot(*roc_points(cells), color=colour, linestyle=line, linewidth=1.6, label=text)
