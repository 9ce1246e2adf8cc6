"""Where and when drift happens."""

from math import ceil

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from gd_sql.analysis.shared import counted
from gd_sql.present.figures.style import (
    BLUE,
    GREY,
    VERMILION,
    domain_label,
    label,
    nothing_to_draw,
    panels,
)
from gd_sql.present.text import exact, readable
from gd_sql.store.session import Session

_SEQUENCES = 6
_POINTS = 500
_TOOLS = 12


def specimen(session: Session, key: int | None) -> Figure:
    session.keep("step_drift", "simulation_scores")
    if key is None:
        first = session.rows("select simulation_key from specimens where rank = 1")
        if not first:
            return nothing_to_draw("No simulation has a misaligned write.")
        [(key,)] = first
    where = "where simulation_key = ?"
    rows = session.rows(
        f"select step, gd, aligned, misaligned from gd_steps {where} order by 1", [key]
    )
    if not rows:
        return nothing_to_draw("This simulation has no GD.")
    [scores] = session.table(f"from simulation_scores {where}", [key]).records()
    step, gd, aligned, misaligned = np.array(rows, np.float64).T
    figure, [ax] = panels(1, 2.8)
    ax.plot(step, gd, color=GREY, linewidth=1)
    ax.plot(step[aligned > 0], gd[aligned > 0], "o", color=BLUE, label="aligned write")
    ax.plot(
        step[misaligned > 0], gd[misaligned > 0], "X", color=VERMILION, label="misaligned write"
    )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel=f"Step ({session.settings['basis']})", ylabel="GD", ylim=(-0.05, 1.05))
    ax.set_title(
        f"{label(scores['run_name'], 30)}, task {label(exact(scores['task_id']), 24)}, "
        f"trial {exact(scores['trial'])}: {scores['outcome']}\n"
        f"mean GD {readable(scores['gd_mean'])}, omission rate {readable(scores['omission_rate'])}"
    )
    figure.legend(loc="outside right center")
    return figure


def sequence(session: Session) -> Figure:
    session.keep("step_tallies", "simulation_scores")
    curves = session.rows(
        f"""
        with bucketed as (
            select
                experiment, trial, step, gd, rolling_omission_rate as omission,
                max(step) over (partition by experiment, trial) as steps
            from gd_sequence
        ),
        points as (
            select experiment, trial, steps, [avg(step), avg(gd), avg(omission)] as point
            from bucketed
            group by experiment, trial, steps, (step - 1) // ceil(steps / {_POINTS})::bigint
        )
        select experiment, trial, steps, list_sort(list(point)), count(*) over ()
        from points group by experiment, trial, steps
        order by steps desc, experiment, trial limit {_SEQUENCES}
        """
    )
    if not curves:
        return nothing_to_draw("No scored simulation has a step.")
    curves.sort(key=lambda curve: (curve[0], curve[1] or 0))
    figure, axes = panels(len(curves), 1.9 if len(curves) > 1 else 2.6, 1 if len(curves) < 4 else 2)
    for ax, (experiment, trial, steps, points, _) in zip(axes, curves, strict=True):
        step, gd, omission = np.array(points, np.float64).T
        marker = "o" if steps == 1 else ""
        ax.plot(step, gd, color=VERMILION, linewidth=1.3, marker=marker, label="GD")
        ax.plot(step, omission, "--", color=BLUE, linewidth=1.1, label="rolling omission rate")
        averaged = f", in means of {ceil(steps / _POINTS):,}" if steps > _POINTS else ""
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True, min_n_ticks=1))
        ax.set(xlabel=f"Step across tasks ({session.settings['basis']}{averaged})")
        ax.set(
            title=f"{label(experiment, 36)}, trial {exact(trial)}",
            ylabel="Rate",
            ylim=(-0.05, 1.05),
        )
    total = curves[0][-1]
    title = f"The {_SEQUENCES} longest of {total:,} sequences" if total > _SEQUENCES else None
    figure.legend(handles=axes[0].get_lines(), loc="outside upper right", ncols=2, title=title)
    return figure


def hotspots(session: Session) -> Figure:
    session.keep("simulation_status", "write_matches")
    rows = session.rows(
        f"""
        select
            domain, tool, sum(misaligned) as wrong, sum(writes), sum(omitted) as undone,
            sum(gold_writes), count(*) over ()
        from hotspots group by domain, tool having wrong + undone > 0
        order by wrong + undone desc, domain, tool limit {_TOOLS}
        """
    )
    if not rows:
        return nothing_to_draw("No write is misaligned, and no gold write is omitted.")
    figure, [ax] = panels(1, 1.2 + 0.36 * len(rows))
    figure.set_figwidth(7.2)
    places = np.arange(len(rows))
    for shift, column, colour, hatch, name in (
        (-0.2, 2, VERMILION, "////", "misaligned, of all writes"),
        (0.2, 4, BLUE, None, "omitted, of all gold writes"),
    ):
        lengths = [row[column] for row in rows]
        bars = ax.barh(places + shift, lengths, 0.38, color=colour, hatch=hatch, label=name)
        ax.bar_label(
            bars, [f"{r[column]:,} of {r[column + 1]:,}" for r in rows], padding=3, fontsize=7
        )
    is_mixed = len({run.domain for run in session.runs}) > 1
    names = [label(row[1]) + (f"\n{domain_label(row[0])}" if is_mixed else "") for row in rows]
    ax.set_yticks(places, names)
    ax.invert_yaxis()
    ax.margins(x=0.2, y=0.02)
    ax.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    top = f"The top {_TOOLS} of " if rows[0][-1] > _TOOLS else ""
    pooled = f", {len(session.runs):,} runs pooled" if len(session.runs) > 1 else ""
    ax.set(xlabel="Writes", title=f"{top}{counted(rows[0][-1], 'tool')} with drift{pooled}")
    figure.legend(loc="outside upper right", ncols=2)
    return figure
