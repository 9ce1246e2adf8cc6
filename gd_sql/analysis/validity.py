"""The tables of `gd-sql stats`: how well each score tells failures from successes."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import get_args

import numpy as np

from gd_sql.analysis.shared import (
    POOLED,
    left_out,
    scores_under_each_rule,
    settings_in_words,
    under_each_rule,
)
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.analysis.statistics.separation import Cells, Separation, separation
from gd_sql.errors import QueryError
from gd_sql.store.quoting import literal_list
from gd_sql.store.session import Basis, Session, as_list
from gd_sql.store.table import Row, Table

SCORES = (
    "gd_mean",
    "gd_final",
    "gd_max",
    "write_error_rate",
    "omission_rate",
    "gd_or_omission",
    "total_drift",
)
_WINDOWS = (5, 10, 20)
_LABELS = [("group_name", "VARCHAR"), ("domain", "VARCHAR"), ("score", "VARCHAR")]
_SHOWN = (
    "group_name domain rule score failures successes coverage auc auc_low auc_high baseline_auc"
)


def validity(session: Session) -> Table:
    return scores_under_each_rule(session, "from validity order by outcome desc").titled(
        f"Validity ({settings_in_words(session, 'basis', 'window', 'actor')})",
        "group_name domain rule outcome with_gd coverage gd_mean gd_median omission_rate "
        "write_error_rate share_misaligned writes_per_simulation",
        [left_out(session)],
    )


def auc(session: Session) -> Table:
    scores = as_list(session.options.get("scores", SCORES))
    if unknown := set(scores) - set(SCORES):
        raise QueryError(f"No score is named {min(unknown)}. Choose from: {', '.join(SCORES)}.")
    values = f"(from score_values where list_contains({literal_list(scores)}, score))"
    return _separations(session, values, keep_groups=True).titled(
        "AUC, the chance that a failure scores higher than a success",
        f"{_SHOWN} p p_uncorrected note",
        [
            left_out(session),
            f"Intervals are 95%, from {session.resamples:,} resamples of tasks. "
            "p is Mann-Whitney's, which takes trials as independent. "
            "baseline_auc is that of total_drift > 0 on the same simulations.",
            "In retail, airline and banking the reward derives from the gold writes, so a high AUC "
            "is partly true by construction. In telecom it does not.",
        ],
    )


def early_warning(session: Session) -> Table:
    return _separations(session, "early_values", keep_groups=False).titled(
        "Early warning, as the AUC of the misaligned share of the first writes",
        f"{_SHOWN} note",
        ["baseline_auc knows the whole conversation.", _pooling_note(session)],
    )


def sensitivity(session: Session) -> Table:
    windows = sorted({*_WINDOWS, session.settings["window"]})
    labels = [*_LABELS[:2], ("basis", "VARCHAR"), ("window", "BIGINT")]

    def build() -> Table:
        rows: list[Row] = []
        for basis, window in product(get_args(Basis), windows):
            with session.using(basis=basis, window=window):
                session.keep("simulation_status", "tool_demand", "step_tallies")
                rows += [
                    (group, domain, basis, window, *separation(cells, None))
                    for (group, domain, _), cells in samples(
                        session, "(from score_values where score = 'gd_mean')", keep_groups=False
                    )
                ]
        return Table.of(labels, Separation, rows)

    return under_each_rule(session, build).titled(
        "Sensitivity of gd_mean's AUC to the rule, basis and window",
        "group_name domain rule basis window failures successes coverage auc baseline_auc note",
        [_pooling_note(session)],
    )


def _pooled_domains(session: Session) -> list[str]:
    """The domains that have several experiments, unless the user said how to group."""
    groups = {(run.domain, run.experiment) for run in session.runs if run.simulations}
    sizes = Counter(domain for domain, _ in groups if domain and "by" not in session.options)
    return [domain for domain, size in sizes.items() if size > 1]


def _pooling_note(session: Session) -> str:
    note = "Runs of one domain are pooled. --by experiment splits them."
    return note if _pooled_domains(session) else ""


def _separations(session: Session, view: str, *, keep_groups: bool) -> Table:
    resampling = Resampling(session.resamples, session.seed)

    def build() -> Table:
        session.keep("simulation_scores")
        found = samples(session, view, keep_groups=keep_groups)
        rows = [(*labels, *separation(cells, resampling)) for labels, cells in found]
        rows.sort(key=lambda row: SCORES.index(row[2]) if row[2] in SCORES else 0)
        return Table.of(_LABELS, Separation, rows)

    return under_each_rule(session, build)


def samples(session: Session, values: str, *, keep_groups: bool) -> Iterator[tuple[Row, Cells]]:
    """The cells of each group and score. A pool stands beside its groups, or in their place."""
    pool = f"[group_name, '{POOLED}']" if keep_groups else f"['{POOLED}']"
    rows = session.rows(
        f"""
        with cells as (
            select
                group_name, domain, score, task_key, value, is_flagged,
                count(*) filter (where not is_success) as failures,
                count(*) filter (where is_success) as successes
            from {values}
            group by all
        ),
        labelled as (
            select
                *,
                dense_rank() over (order by task_key) as task,
                unnest(if(list_contains(?::varchar[], domain), {pool}, [group_name])) as label
            from cells
        )
        select
            label, domain, score, list(task), list(coalesce(value, 'nan')),
            list(coalesce(is_flagged, false)), list(failures), list(successes)
        from labelled group by all order by label, domain, score
        """,
        [_pooled_domains(session)],
    )
    for row in rows:
        yield row[:3], Cells(np.array(row[3]), *(np.array(c, np.float64) for c in row[4:]))
