"""The tables of `gd-sql stats`: how well each score tells failures from successes."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gd_sql.analysis.inference import validity_words as words
from gd_sql.analysis.inference.samples import GROUP_LABELS, samples
from gd_sql.analysis.notes import left_out, settings_in_words
from gd_sql.analysis.pools import pooling_note
from gd_sql.analysis.rules import scores_under_each_rule, under_each_rule
from gd_sql.analysis.scores import SCORES
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.analysis.statistics.separation import Cells, Separation, separation
from gd_sql.errors import QueryError
from gd_sql.store.session import Session, as_list
from gd_sql.store.table import Row, Table

_HEADLINE_SCORES = ("gd_mean", "total_drift")
_MOST_BRIEF_ROWS = 8
_HORIZONS = {"after_1_write": 1, "after_2_writes": 2, "after_3_writes": 3}
_LABELS = [*GROUP_LABELS, ("score", "VARCHAR")]
_SIDE_BY_SIDE = {
    "with_gd": "with a GD",
    "coverage": "coverage",
    "gd_mean": "mean GD",
    "gd_median": "median GD",
    "omission_rate": "omission rate",
    "write_error_rate": "write error rate",
    "share_misaligned": "share with a misaligned write",
    "writes_per_simulation": "writes per simulation",
}
_FITS_A_PAGE = ("with_gd", "coverage", "gd_mean", "omission_rate", "write_error_rate")


def validity(session: Session) -> Table:
    return scores_under_each_rule(session, "from validity order by outcome desc").titled(
        f"Successes and failures ({settings_in_words(session, 'basis', 'window', 'actor')})",
        f"group_name domain rule outcome {' '.join(_SIDE_BY_SIDE)}",
        [left_out(session)],
    )


def validity_side_by_side(session: Session) -> Table:
    """`validity` with one row for both outcomes. A page has room for some of the measures."""
    long = validity(session)
    labels = long.columns[:3]
    by_label: dict[Row, dict[str, Row]] = {}
    for row in long.only([*labels, "outcome", *_SIDE_BY_SIDE]).rows:
        by_label.setdefault(row[:3], {})[row[3]] = row[4:]
    absent = (0,) + (None,) * (len(_SIDE_BY_SIDE) - 1)
    rows = [
        (*label, *found.get("success", absent), *found.get("failure", absent))
        for label, found in by_label.items()
    ]
    outcomes = {"success": "Successes", "failure": "Failures"}
    columns = {f"{o}_{name}": (o, name) for o in outcomes for name in _SIDE_BY_SIDE}
    types = long.only([*labels, *_SIDE_BY_SIDE, *_SIDE_BY_SIDE]).types
    shown = [column for column, (_, name) in columns.items() if name in _FITS_A_PAGE]
    return replace(
        long,
        columns=(*labels, *columns),
        types=types,
        rows=rows,
        shown=(*labels, *shown),
        headings={column: _SIDE_BY_SIDE[name] for column, (_, name) in columns.items()},
        spans={column: outcomes[outcome] for column, (outcome, _) in columns.items()},
    )


def auc(session: Session) -> Table:
    wanted = as_list(session.options.get("scores", list(SCORES)))
    if unknown := set(wanted) - set(SCORES):
        raise QueryError(f"No score is named {min(unknown)}. Choose from: {', '.join(SCORES)}.")
    scores = [score for score in SCORES if score in wanted]
    separate = _separator(session)

    def build() -> Table:
        session.keep("simulation_scores")
        found = samples(session, "simulation_scores", scores, keep_groups=True)
        rows = [
            (*group, name, *separate(cells[name])) for group, cells, _ in found for name in cells
        ]
        return Table.of(_LABELS, Separation, rows)

    table = under_each_rule(session, build).titled(
        "AUC, the chance that a failure scores higher than a success",
        "group_name domain rule score coverage auc auc_low auc_high p baseline_auc difference "
        "difference_low difference_high against_flag note",
        [
            left_out(session),
            pooling_note(session),
            f"{words.THE_FLAG} Intervals are 95%, from {session.resamples:,} resamples of tasks.",
            "In retail, airline and banking a high AUC is partly true by construction, since gold "
            "decides the reward.",
        ],
    )
    table = table.headed(**words.HEADINGS).answering(words.about_auc(session, table))
    brief = table if "scores" in session.options else _only_scores(table, _HEADLINE_SCORES)
    if len(brief.rows) > _MOST_BRIEF_ROWS and "scores" not in session.options:
        brief = _only_scores(table, _HEADLINE_SCORES[:1])
    return table.briefly(replace(brief, shown=tuple(c for c in table.shown if c != "p")))


def early_warning(session: Session) -> Table:
    separate = _separator(session)
    means = [f"if(writes > 0, (writes <= {k})::integer, null)" for k in _HORIZONS.values()]
    means += [f"progress[least({k}, writes)]" for k in _HORIZONS.values()]

    def build() -> Table:
        session.keep("simulation_scores")
        rows = [
            (*group, name, *facts[index :: len(_HORIZONS)], *separate(cells[name]))
            for group, cells, facts in samples(session, "early_values", [*_HORIZONS], means=means)
            for index, name in enumerate(cells)
        ]
        labels = [*_LABELS, ("share_complete", "DOUBLE"), ("progress", "DOUBLE")]
        return Table.of(labels, Separation, rows)

    table = under_each_rule(session, build).titled(
        "Early warning, as the AUC of the misaligned share of the first writes",
        "group_name domain rule score coverage share_complete progress auc auc_low auc_high "
        "baseline_auc note",
        [pooling_note(session), "The flag's AUC is known only when a conversation has ended."],
    )
    table = table.headed(
        **words.HEADINGS, share_complete="no later write", progress="how far through"
    )
    table = table.answering(words.about_early_warning(session, table))
    first_write = (session.settings["rule"], "after_1_write")
    return table.briefly(replace(table, rows=[r for r in table.rows if r[2:4] == first_write]))


def _separator(session: Session) -> Callable[[Cells], Separation]:
    """In a small run most scores and both rules give the same cells, which are worked out once."""
    resampling = Resampling(session.resamples, session.seed)
    known: dict[bytes, Separation] = {}

    def separate(cells: Cells) -> Separation:
        key = b"".join(column.tobytes() for column in cells)
        if key not in known:
            known[key] = separation(cells, resampling)
        return known[key]

    return separate


def _only_scores(table: Table, scores: Sequence[str]) -> Table:
    place = table.columns.index("score")
    return replace(table, rows=[row for row in table.rows if row[place] in scores])
