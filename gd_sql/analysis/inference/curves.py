"""The numbers behind the figures that no command's table holds."""

import numpy as np

from gd_sql.analysis.inference.samples import GROUP_LABELS, samples
from gd_sql.analysis.pools import pooled, pooling_note
from gd_sql.analysis.statistics.separation import roc_points, separation
from gd_sql.store.session import Session
from gd_sql.store.table import Row, Table

GD_BINS = ("0", "0 to 0.25", "0.25 to 0.5", "0.5 to 0.75", "0.75 to 1", "1")
# SQL for the index in GD_BINS, from 0, of a simulation's mean GD.
GD_BIN_INDEX = "if(gd_mean = 1, 5, ceil(gd_mean * 4)::integer)"
FLAG = "any_mismatch"

_MOST_SEQUENCES = 6
_MOST_POINTS = 500


def gd_histogram(session: Session) -> Table:
    """Every bin of each outcome. A bin holds its upper end, but 0 and 1 have bins of their own."""
    session.keep("simulation_scores")
    return session.table(
        f"""
        with outcomes as (
            select
                label as group_name, domain, outcome, count(*) as total, count(gd_mean) as with_gd,
                ratio(sum(omitted), sum(gold_writes)) as omission_rate,
                histogram({GD_BIN_INDEX}) as counts
            from {pooled(session, "simulation_scores")}
            where is_success is not null
            group by all
        )
        select
            group_name, domain, outcome, {list(GD_BINS)}[place + 1] as gd_bin,
            coalesce(counts[place], 0)::bigint as simulations, ratio(simulations, with_gd) as share,
            with_gd, with_gd / total as coverage, omission_rate
        from outcomes, range({len(GD_BINS)}) as bins (place)
        qualify sum(with_gd) over (partition by group_name, domain) > 0
        order by domain, group_name, outcome desc, place
        """
    ).titled("Simulations by mean GD and outcome", notes=[pooling_note(session)])


def roc_curves(session: Session) -> Table:
    """The curves of GD, of the trivial flag on the same simulations, and of total drift."""
    session.keep("simulation_scores")
    rows: list[Row] = []
    for group, cells, _ in samples(session, "simulation_scores", ["gd_mean", "total_drift"]):
        gd = cells["gd_mean"]
        flag = gd._replace(value=np.where(np.isnan(gd.value), np.nan, gd.is_flagged))
        for score, sample in {"gd_mean": gd, FLAG: flag, **cells}.items():
            result = separation(sample, None)
            if result.auc is not None:
                points = zip(*(axis.tolist() for axis in roc_points(sample)), strict=True)
                rows += [(*group, score, result.auc, result.coverage, *xy) for xy in points]
    rows.sort(key=lambda row: (row[1] or "", row[0]))
    numbers = ("auc", "coverage", "successes_flagged", "failures_flagged")
    columns = (*(name for name, _ in GROUP_LABELS), "score", *numbers)
    table = Table(columns, ("VARCHAR",) * 3 + ("DOUBLE",) * 4, rows)
    return table.titled("ROC curves", notes=[pooling_note(session)])


def sequence_curves(session: Session) -> Table:
    """The longest sequences. In a long one each point is the mean of `steps` steps."""
    session.keep("step_tallies", "simulation_scores")
    return session.table(
        f"""
        with sized as (
            select
                experiment, trial, step, domain, gd, rolling_omission_rate,
                max(step) over (partition by experiment, trial) as length
            from gd_sequence
        ),
        points as (
            select
                experiment, trial, length, avg(step) as step, count(*) as steps,
                arg_min(domain, step) as domain, favg(gd) as gd,
                favg(rolling_omission_rate) as rolling_omission_rate
            from sized
            group by experiment, trial, length, (step - 1) // ceil(length / {_MOST_POINTS})::bigint
        )
        select * exclude (length), count(distinct (experiment, trial)) over () as sequences
        from points
        qualify dense_rank() over (order by length desc, experiment, trial) <= {_MOST_SEQUENCES}
        order by experiment, trial, step
        """
    ).titled("GD and the rolling omission rate along the longest sequences")


def tool_totals(session: Session) -> Table:
    """Each group's tools that have drift, over all outcomes, with the most drift first."""
    session.keep("tool_tallies")
    return session.table(
        """
        select
            group_name, domain, tool, sum(writes)::bigint as writes,
            sum(misaligned)::bigint as misaligned, sum(gold_writes)::bigint as gold_writes,
            sum(omitted)::bigint as omitted
        from hotspots group by all having sum(hotspots.misaligned + hotspots.omitted) > 0
        order by sum(hotspots.misaligned + hotspots.omitted) desc, domain, group_name, tool
        """
    ).titled("Misaligned and omitted writes by tool")
