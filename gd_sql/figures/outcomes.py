"""How scores relate to success and failure, with a panel for each domain."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gd_sql.analyses.validity import samples
from gd_sql.figures.style import BLUE, GREEN, GREY, VERMILION, domain_label, nothing_to_draw, panels
from gd_sql.output.text import readable
from gd_sql.session import Session
from gd_sql.statistics.separation import Cells, roc_points, separation

_BINS = ("0", "0-.25", ".25-.5", ".5-.75", ".75-1", "1")


def _title(session: Session, domain: str | None) -> str:
    runs = sum(run.domain == domain and run.simulations > 0 for run in session.runs)
    return domain_label(domain) + (f", {runs:,} runs pooled" if runs > 1 else "")


def gd_by_outcome(session: Session) -> Figure:
    with session.using(by="domain"):
        session.keep("simulation_scores")
        groups = session.table(
            "from validity where outcome != 'no_reward' "
            "qualify sum(with_gd) over (partition by domain) > 0 order by domain, outcome desc"
        ).records()
        binned = session.rows(
            "select domain, outcome, if(gd_mean = 1, 5, ceil(gd_mean * 4)::integer), count(*) "
            "from simulation_scores where gd_mean is not null group by all"
        )
    counts = {row[:3]: row[3] for row in binned}
    domains = list(dict.fromkeys(group["domain"] for group in groups))
    if not domains:
        return nothing_to_draw("No simulation has both a GD and a reward.")
    figure, axes = panels(len(domains), 2.7)
    for group in groups:
        ax = axes[domains.index(group["domain"])]
        is_failure = group["outcome"] == "failure"
        heights = [counts.get((group["domain"], group["outcome"], i), 0) for i in range(len(_BINS))]
        ax.bar(
            np.arange(len(_BINS)) + (0.2 if is_failure else -0.2),
            np.array(heights) / max(group["with_gd"], 1),
            0.38,
            color=VERMILION if is_failure else BLUE,
            hatch="////" if is_failure else None,
            label=f"{group['outcome']}: {group['with_gd']:,} of {group['simulations']:,} "
            f"have a GD; omission rate {readable(group['omission_rate'])}",
        )
    for ax, domain in zip(axes, domains, strict=True):
        ax.set_xticks(range(len(_BINS)), _BINS)
        ax.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
        ax.set(title=_title(session, domain), ylim=(0, 1.28))
        ax.set(xlabel="Mean GD of a simulation", ylabel="Share of those with a GD")
        ax.legend(loc="upper left", borderaxespad=0.1, handlelength=1.2)
    return figure


def roc(session: Session) -> Figure:
    with session.using(by="domain"):
        session.keep("simulation_scores")
        values = "(from score_values where score in ('gd_mean', 'total_drift'))"
        found = {labels[1:]: cells for labels, cells in samples(session, values, keep_groups=False)}
    domains = [d for (d, s), cells in found.items() if s == "total_drift" and _has_auc(cells)]
    if not domains:
        return nothing_to_draw("A ROC curve needs both successes and failures that are scored.")
    figure, axes = panels(len(domains), 3.3)
    for ax, domain in zip(axes, domains, strict=True):
        ax.plot([0, 1], [0, 1], color="#BBBBBB", linewidth=0.8)
        gd = found[domain, "gd_mean"]
        if _has_auc(gd):
            flag = gd._replace(value=np.where(np.isnan(gd.value), np.nan, gd.is_flagged))
            _curve(ax, gd, "GD", VERMILION, "-")
            _curve(ax, flag, "any mismatch", GREY, "--")
        _curve(ax, found[domain, "total_drift"], "total drift", GREEN, ":")
        ax.set(title=_title(session, domain), xlim=(-0.02, 1.02), ylim=(-0.02, 1.02))
        ax.set(xlabel="Share of successes flagged", ylabel="Share of failures flagged")
        ax.legend(loc="lower right", frameon=True, edgecolor="none", framealpha=0.85)
    return figure


def _has_auc(cells: Cells) -> bool:
    return separation(cells, None).auc is not None


def _curve(ax: Axes, cells: Cells, name: str, colour: str, line: str) -> None:
    result = separation(cells, None)
    text = f"{name}: AUC {result.auc:.3f}, coverage {result.coverage:.0%}"
    ax.plot(*roc_points(cells), color=colour, linestyle=line, linewidth=1.6, label=text)
