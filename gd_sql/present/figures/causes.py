"""The causes of failure, stacked for each group."""

from collections import Counter
from itertools import groupby
from typing import Any

from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from gd_sql.analysis.words.causes import CAUSES
from gd_sql.analysis.words.groups import group_of
from gd_sql.present.figures.groups import by_domain, group_names, listing, text_column
from gd_sql.present.figures.style import (
    PALE,
    PALETTE,
    Plot,
    domain_label,
    legend,
    nothing_to_draw,
)
from gd_sql.store.session import Session
from gd_sql.store.table import Record

_HATCHES = (None, "////", None, "\\\\\\\\", None, "....", None)


def causes(session: Session) -> Plot:
    """By model, unless the user said how to group."""
    with session.using(by=session.options.get("by", "model")):
        session.keep("failure_causes")
        table = session.table("from cause_summary order by domain, group_name")
        names = group_names(session, table, 32)
    totals: Counter[str] = Counter()
    rows: list[Record] = []
    for group, found in groupby(table.records(), group_of):
        by_cause = {row["cause"]: row for row in found}
        failures = {cause: row["failures"] for cause, row in by_cause.items()}
        totals.update(failures)
        rows.append(by_cause | {"group": group, "domain": group[1], "n": sum(failures.values())})
    if not rows:
        return nothing_to_draw("No simulation failed.")
    rows.sort(key=lambda row: (row["domain"] or "", -row["n"]))
    ranked = sorted(totals, key=lambda cause: (-totals[cause], cause))
    looks: dict[str, dict[str, Any]] = {
        cause: {"facecolor": colour, "hatch": hatch}
        for cause, colour, hatch in zip(ranked, PALETTE, _HATCHES, strict=False)
    }
    blocks, omitted = by_domain(
        rows, lambda rows: domain_label(rows[0]["domain"]), lambda row: names[row["group"]]
    )
    figure, [ax, counts], placed = listing(blocks, (1, 0.12), 1.05)
    for y, row in placed:
        left = 0.0
        for cause in filter(row.__contains__, ranked):
            look = looks.get(cause, {"facecolor": PALE})
            share = row[cause]["share"]
            ax.barh(y, share, 0.8, left=left, edgecolor="white", linewidth=0.4, gid=cause, **look)
            left += share
    ax.set(xlim=(0, 1), xlabel="Share of the failures")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    text_column(counts, "Failures", [(y, f"{row['n']:,}") for y, row in placed])
    keys = [Patch(label=CAUSES[cause].label, **look) for cause, look in looks.items()]
    keys += [Patch(label="other causes", facecolor=PALE)] * (len(ranked) > len(looks))
    legend(figure, keys, 4, omitted)
    return Plot(figure, "Why the simulations failed", "Causes always use the effective rule.")
