"""Groups beside each other: the leaderboard and paired differences."""

from collections.abc import Sequence
from itertools import groupby

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from gd_sql.analysis.comparison import compare
from gd_sql.analysis.comparison import leaderboard as ranking
from gd_sql.analysis.comparison.sides import Side, default_pairs
from gd_sql.present.figures.groups import by_domain, listing, text_column, with_gold_mark
from gd_sql.present.figures.style import (
    BLUE,
    GREY,
    PALE,
    VERMILION,
    Plot,
    domain_label,
    labels,
    legend,
    nothing_to_draw,
    words_in_legend,
)
from gd_sql.store.session import Session
from gd_sql.store.table import Record

_NAME_WIDTH = 26
_MEASURES = {
    "success_rate": "Success",
    "total_drift": "Total drift",
    "gd_mean": "Mean GD",
    "omission_rate": "Omission",
}
_WIDTHS = (1, 1, 1, 1, 0.4)
_MARKS = {
    "best": {"marker": "D", "color": VERMILION},
    "not clearly worse": {"marker": "D", "color": VERMILION, "markerfacecolor": "white"},
    "ranked": {"marker": "o", "color": BLUE},
    "set apart": {"marker": "o", "color": GREY, "markerfacecolor": "white"},
    "clearly better": {"marker": "D", "color": BLUE},
    "clearly worse": {"marker": "s", "color": VERMILION},
    "not clear": {"marker": "o", "color": GREY, "markerfacecolor": "white"},
}
_NO_INTERVAL = "A mark with no line has too few tasks, or too few that differ, for an interval."


def leaderboard(session: Session) -> Plot:
    rows = ranking.leaderboard(session).records()
    if not rows:
        return nothing_to_draw("There is no simulation to rank.")
    names = labels({row["row_name"] for row in rows}, _NAME_WIDTH)

    def name(row: Record) -> str:
        return with_gold_mark(names[row["row_name"]], row["set_apart"] == "shown_gold")

    def heading(rows: list[Record]) -> str:
        return domain_label(rows[0]["domain"]) + f", {rows[0]['tasks']:,} tasks" * bool(
            rows[0]["rank"]
        )

    blocks, omitted = by_domain(rows, heading, name)
    figure, axes, placed = listing(blocks, _WIDTHS, 0.75)
    kinds = set()
    for ax, measure in zip(axes, _MEASURES, strict=False):
        for y, row in placed:
            kind = {"best": "best", "tied": "not clearly worse"}.get(row[f"{measure}_mark"])
            kind = kind or ("ranked" if row["rank"] else "set apart")
            _mark(ax, y, [row[measure + end] for end in ("", "_low", "_high")], kind)
            kinds.add(kind)
        ax.set_title(_MEASURES[measure], loc="center")
        ax.set(xlim=(-0.07, 1.07))
        ax.set_xticks([0, 0.5, 1], ["0", "0.5", "1"])
        ax.grid(axis="x", color=PALE, linewidth=0.4)
    text_column(axes[-1], "Have\na GD", [(y, _share(row["coverage"])) for y, row in placed])
    if kinds != {"ranked"} or omitted:
        legend(figure, _keys(kinds), 4, omitted)
    return Plot(
        figure,
        "Leaderboard, with 95% intervals",
        f"Rows set apart are on their own tasks: the leaderboard command says why. {_NO_INTERVAL}",
    )


def differences(session: Session, baseline: str | None) -> Plot:
    pairs = default_pairs(session, baseline)
    if not pairs:
        return nothing_to_draw("Paired differences need two runs of one domain.")
    compared = compare(session, pairs)
    found = compared.differences.records()
    with_caveats = {row["comparison"] for row in compared.verdicts.records() if row["caveats"]}
    rows: list[Record] = []
    for number, measures in groupby(sorted(found, key=_number), _number):
        by_measure = {row["measure"]: row for row in measures}
        a, b = pairs[number - 1]
        sides = {"a": _side_name(a), "b": _side_name(b), "domain": b.runs[0].domain}
        sides["mark"] = " \N{DAGGER}" * (number in with_caveats)
        if by_measure.get("success_rate", {}).get("tasks"):
            rows.append(by_measure | sides)
    if not rows:
        return nothing_to_draw("No two runs share a task.")
    rows.sort(key=lambda row: (row["domain"] or "", -row["success_rate"]["difference"]))
    names = labels({row[side] for row in rows for side in "ab"}, _NAME_WIDTH + 6)
    blocks, omitted = by_domain(
        rows,
        lambda rows: f"{domain_label(rows[0]['domain'])}, against {names[rows[0]['a']]}",
        lambda row: names[row["b"]] + row["mark"],
    )
    figure, axes, placed = listing(blocks, _WIDTHS, 0.9)
    kinds = set()
    for ax, measure in zip(axes, _MEASURES, strict=False):
        for y, row in placed:
            kind = f"clearly {row[measure]['change']}" if row[measure]["change"] else "not clear"
            _mark(ax, y, [row[measure][end] for end in ("difference", "low", "high")], kind)
            kinds.add(kind)
        ax.axvline(0, color="black", linewidth=0.6, zorder=0)
        reach = max(0.1, *(1.08 * abs(x) for x in ax.get_xlim()))
        ax.set_title(_MEASURES[measure], loc="center")
        ax.set(xlim=(-reach, reach), xlabel="Change")
        ax.xaxis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5], symmetric=True))
        ax.xaxis.set_major_formatter(
            lambda x, _: f"{x:+g}".replace("-", "\N{MINUS SIGN}") if x else "0"
        )
    text_column(
        axes[-1], "Have\na GD", [(y, _share(row["gd_mean"]["coverage"])) for y, row in placed]
    )
    keys = _keys(kinds)
    if any(row["mark"] for _, row in placed):
        keys.append(words_in_legend("\N{DAGGER} the comparison has a caveat"))
    legend(figure, keys, 4, omitted)
    return Plot(
        figure,
        "Differences from a baseline, paired by task, with 95% intervals",
        f"A clear change is one that holds after Holm's correction. {_NO_INTERVAL} "
        "The compare command gives any caveats, such as other gold.",
    )


def _mark(ax: Axes, y: float, estimate: Sequence[float | None], kind: str) -> None:
    value, low, high = estimate
    if low is not None and high is not None:
        ax.hlines(y, low, high, color=_MARKS[kind]["color"], linewidth=1)
    if value is not None:
        ax.add_line(_marker([value], [y], kind))
        ax.update_datalim([(value, y)])
        ax.autoscale_view(scaley=False)


def _marker(x: list[float], y: list[float], kind: str) -> Line2D:
    marker = Line2D(x, y, linestyle="", markersize=3.6, markeredgewidth=0.8, label=kind)
    marker.update(_MARKS[kind])
    return marker


def _keys(kinds: set[str]) -> list[Line2D]:
    return [_marker([], [], kind) for kind in _MARKS if kind in kinds]


def _share(value: float | None) -> str:
    return "" if value is None else f"{value:.0%}"


def _number(row: Record) -> int:
    return int(row["comparison"])


def _side_name(side: Side) -> str:
    return with_gold_mark(side.name, any(run.was_shown_gold for run in side.runs))
