"""Drift across tasks: the sequence and its trend test."""

import numpy as np

from gd_sql.analysis.shared import left_out, settings_in_words
from gd_sql.analysis.statistics import trend as spearman
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_SCORES = ("gd_mean", "omission_rate", "total_drift")
_CURVE_POINTS = 40
_LABELS = [
    ("experiment", "VARCHAR"),
    ("trial", "BIGINT"),
    ("score", "VARCHAR"),
    ("mean", "DOUBLE"),
    ("coverage", "DOUBLE"),
    ("curve", "DOUBLE[]"),
]


def trend(session: Session) -> Table:
    session.keep("simulation_scores")
    resampling = Resampling(session.resamples, session.seed)
    per_score = ", ".join(
        f"list({score} order by place) filter (where {score} is not null), "
        f"count(distinct (domain, task_id)) filter (where {score} is not null)"
        for score in _SCORES
    )
    sequences = session.rows(
        f"select experiment, trial, count(*), {per_score} from sequence_simulations "
        "group by experiment, trial order by experiment, trial"
    )
    rows = []
    for experiment, trial, scored, *columns in sequences:
        for score, found, tasks in zip(_SCORES, columns[::2], columns[1::2], strict=True):
            values = np.array(found or [], np.float64)
            stretches = np.array_split(values, _CURVE_POINTS)[: len(values)]
            labels = (
                experiment,
                trial,
                score,
                float(values.mean()) if found else None,
                len(values) / scored,
                [float(stretch.mean()) for stretch in stretches],
            )
            rows.append((*labels, *spearman.trend(values, tasks, resampling)))
    return Table.of(_LABELS, spearman.Trend, rows).titled(
        f"Trend across tasks ({settings_in_words(session)})",
        "experiment trial score n coverage mean rho p curve note",
        [
            left_out(session),
            "rho is Spearman's correlation of a simulation's score with its place in the sequence, "
            "and p comes from permuting simulations. coverage is of the scored simulations. "
            "Harder tasks or another domain later in the order also make a trend.",
        ],
    )


def sequence_steps(session: Session) -> Table:
    session.keep("step_tallies", "simulation_scores")
    return session.table(
        "select * exclude (simulation_key) from gd_sequence order by experiment, trial, step"
    ).titled(
        f"Cross-task sequence ({settings_in_words(session)})",
        "experiment trial step domain task_id simulation_id a m n gd rolling_omission_rate",
        [left_out(session)],
    )
