"""One conversation, write by write."""

from itertools import groupby

from matplotlib.ticker import MaxNLocator

from gd_sql.present.figures.style import (
    BLUE,
    GREY,
    PALE,
    VERMILION,
    Plot,
    blank,
    first_of,
    label,
    labels,
    legend,
    nothing_to_draw,
)
from gd_sql.present.text import exact, readable
from gd_sql.store.session import Session

_MOST_TOOLS = 12
_MOST_LEGIBLE_WRITES = 40
_MARKS = {
    "aligned write": {"marker": "o", "color": BLUE},
    "misaligned write": {"marker": "X", "color": VERMILION},
    "not counted": {"marker": "X", "color": GREY},
    "rejected by the tool": {"marker": "o", "color": "black", "fillstyle": "none", "markersize": 9},
}


def specimen(session: Session, key: int | None) -> Plot:
    session.keep("simulation_scores")
    key = _one_that_turns(session) if key is None else key
    if key is None:
        return nothing_to_draw("No simulation has a misaligned write.")
    where = f"where simulation_key = {key:d}"
    steps = session.rows(f"select step, gd from gd_steps {where} and gd is not null order by 1")
    gd: dict[float, float] = dict(steps)
    if not gd:
        return nothing_to_draw("This simulation has no GD.")
    [scores] = session.table(f"from simulation_scores {where}").records()
    writes = _writes(session, where)
    tools = list(dict.fromkeys(tool for _, tool, _ in writes))
    lanes = tools[:_MOST_TOOLS]

    lanes_height = 0.18 * len(lanes) + 0.1
    figure = blank(2 + lanes_height)
    curve, calls = figure.subfigs[0].subplots(2, sharex=True, height_ratios=(1.3, lanes_height))
    curve.plot(list(gd), list(gd.values()), color=GREY, linewidth=1, gid="gd")
    keys = []
    for kind, look in _MARKS.items():
        chosen = [(step, tool) for step, tool, kinds in writes if kind in kinds]
        on_curve = [step for step, _ in chosen if step in gd]
        in_lanes = [(step, lanes.index(tool)) for step, tool in chosen if tool in lanes]
        for ax, points in ((curve, [(step, gd[step]) for step in on_curve]), (calls, in_lanes)):
            x, y = [point[0] for point in points], [point[1] for point in points]
            [line] = ax.plot(x, y, linestyle="", markersize=5, markeredgewidth=0.6, label=kind)
            line.update(look)
        keys += [line] * bool(chosen)
    curve.set(ylabel="GD", ylim=(-0.08, 1.08), yticks=[0, 0.5, 1])
    calls.set_yticks(range(len(lanes)), list(labels(lanes, 34).values()))
    calls.set(ylim=(len(lanes) - 0.4, -0.6), xlabel=f"Step ({session.settings['basis']})")
    calls.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    calls.grid(axis="y", color=PALE, linewidth=0.4)
    calls.tick_params(axis="y", length=0)
    legend(figure, keys, 4, first_of(len(lanes), len(tools), "tools"))
    return Plot(
        figure,
        f"{label(scores['run_name'], 30)}, task {label(exact(scores['task_id']), 24)}, "
        f"trial {exact(scores['trial'])}: {scores['outcome'].replace('_', ' ')}",
        f"Mean GD {readable(scores['gd_mean'])}, omission rate {readable(scores['omission_rate'])}."
        + " The agent was shown the gold." * _was_shown_gold(session, scores["run_id"]),
    )


def _one_that_turns(session: Session) -> int | None:
    """A failure that starts right and goes wrong says more than a flat line at 1."""
    found = session.rows(
        f"""
        select simulation_key
        from simulation_scores
        inner join (
            select simulation_key, arg_min(is_aligned, call_index) as starts_right
            from judged_calls where is_write and is_counted group by simulation_key
        ) using (simulation_key)
        where misaligned > 0
        order by
            starts_right desc, aligned > 0 desc, is_success is false desc,
            writes > {_MOST_LEGIBLE_WRITES}, misaligned desc, aligned desc, run_name, position
        limit 1
        """
    )
    return found[0][0] if found else None


def _writes(session: Session, where: str) -> list[tuple[float, str, set[str]]]:
    """The step, tool and marks of each. A call that the rule leaves out lies between steps."""
    rows = session.rows(
        f"""
        select step, judged_calls.tool, judged_calls.is_aligned, is_counted, is_rejected
        from (from judged_calls {where} and is_write) as judged_calls
        inner join (from tool_calls {where} and is_preloaded is not true) using (call_index)
        left join (from call_steps {where}) using (call_index)
        order by call_index
        """
    )
    writes: list[tuple[float, str, set[str]]] = []
    last_step = 0
    for is_counted, found in groupby(rows, lambda row: row[3]):
        stretch = list(found)
        for place, (step, tool, is_aligned, _, is_rejected) in enumerate(stretch, 1):
            kind = "aligned write" if is_aligned else "misaligned write"
            kinds = {kind if is_counted else "not counted", "rejected by the tool" * is_rejected}
            writes.append((step or last_step + place / (len(stretch) + 1), tool, kinds))
            last_step = step or last_step
    return writes


def _was_shown_gold(session: Session, run_id: str) -> bool:
    return any(run.was_shown_gold for run in session.runs if run.run_id == run_id)
