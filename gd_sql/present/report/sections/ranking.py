"""Which run is best."""

from collections.abc import Iterator
from itertools import groupby

from gd_sql.analysis import build_table
from gd_sql.analysis.comparison.leaderboard import MEASURES, lead_in_words
from gd_sql.analysis.words.groups import NO_DOMAIN, group_of
from gd_sql.analysis.words.phrases import counted, listed, percent
from gd_sql.present.report import tables
from gd_sql.present.report.content import (
    Estimate,
    EstimateRow,
    Estimates,
    Finding,
    Link,
    Panel,
    Section,
)
from gd_sql.present.report.evidence import Evidence, link
from gd_sql.store.session import Session
from gd_sql.store.table import Record

NAMES = dict(zip(MEASURES, ("Success", "Total drift", "GD", "Omission rate"), strict=True))
HEADINGS = ["Success ↑", "Total drift ↓", "GD ↓", "Omission rate ↓"]
MAX_PANELS = 12
_RANKED_ROWS = 12
_ROWS_SET_APART = 6
_DOMAINS_IN_SHORT = 4


def ranking(session: Session, evidence: Evidence) -> Section:
    table = build_table(session, "leaderboard")
    domains = [list(rows) for _, rows in groupby(table.records(), lambda row: row["domain"])]
    domains.sort(key=lambda rows: -sum(row["simulations"] for row in rows))
    link_of = _Links(session, evidence)
    leads = [Finding(_lead(rows), _leader(rows, link_of)) for rows in domains]
    has_rivals = any(len(rows) > 1 for rows in domains)
    other_rule = _other_rule(session) if has_rivals else {}
    panels = [
        Panel(
            rows[0]["domain"] or NO_DOMAIN,
            leads[place : place + 1] if place >= _DOMAINS_IN_SHORT else [],
            [_chart(rows, link_of)],
            list(_rule_dependence(rows, other_rule)),
        )
        for place, rows in enumerate(domains[:MAX_PANELS])
    ]
    return Section(
        "best",
        "Which run is best?" if has_rivals else "How well does it do?",
        "Runs are ranked by success on the tasks that they share. "
        * has_rivals
        + "A band is a 95% interval: the "
        "range that other tasks like these might give. A hollow point has none, because too "
        "few tasks vary. A conversation with no write has no GD.",
        more_panels(len(domains)),
        panels,
        tables=[tables.plain(table.answering(""))],
        figures={"leaderboard": "The leaderboard, with 95% intervals."},
        in_short=leads[:_DOMAINS_IN_SHORT],
    )


def more_panels(panels: int) -> list[Finding]:
    text = f"The charts show the {MAX_PANELS} largest of {panels:,}, and the table has the rest."
    return [Finding(text)] if panels > MAX_PANELS else []


def rate(measure: str, value: float) -> str:
    return percent(value) if measure == "success_rate" else f"{value:.2f}"


def estimate(name: str, measure: str, values: list[float | None]) -> Estimate:
    """`values` are a rate and the ends of its interval."""
    point, low, high = values
    if point is None:
        return Estimate("-", f"{name}: none")
    text = rate(measure, point)
    ends = "too few tasks for an interval"
    if low is not None and high is not None:
        ends = f"95% interval {rate(measure, low)} to {rate(measure, high)}"
    return Estimate(text, f"{name}: {text}, {ends}", point, low, high)


class _Links:
    """A ranked row counts only the shared tasks, so its link must too."""

    def __init__(self, session: Session, evidence: Evidence) -> None:
        self._session, self._evidence = session, evidence
        self._runs = {run.run_id: run for run in evidence.runs}

    def __call__(self, row: Record, text: str) -> Link:
        runs = [self._runs[run_id] for run_id in row["run_ids"]]
        filters = self._evidence.of_runs(runs, self._evidence.by)
        if row["rank"] and row["simulations"] < sum(run.simulations for run in runs):
            shared = []
            if "shared" not in self._evidence.task_sets:
                sql = "select distinct domain, task_id from leaderboard_tasks where is_shared"
                shared = self._session.table(sql).records()
            filters |= self._evidence.of_tasks("shared", "those that the ranked runs share", shared)
        return link(filters, row["simulations"], text)


def _lead(rows: list[Record]) -> str:
    first = rows[0]
    if len(rows) > 1 or first["success_rate"] is None or first["set_apart"] == "shown_gold":
        # The chart names groups, so the sentence need not add their models.
        sentence = lead_in_words([row | {"row_name": row["group_name"]} for row in rows])
        are_small = len(rows) > _RANKED_ROWS and not first["rank"]
        return sentence + " `--by model` pools the runs of each model." * are_small
    drift = "" if first["total_drift"] is None else f" and total drift {first['total_drift']:.2f}"
    where = f" of {first['domain']}" if first["domain"] else ""
    return (
        f"{first['group_name']} has {percent(first['success_rate'])} success{drift}, on "
        f"{counted(first['tasks'], 'task')}{where}."
    )


def _leader(rows: list[Record], link_of: _Links) -> list[Link]:
    first = rows[0]
    is_named = first["rank"] or len(rows) == 1
    return [link_of(first, counted(first["simulations"], "conversation"))] if is_named else []


def _chart(rows: list[Record], link_of: _Links) -> Estimates:
    ranked = [row for row in rows if row["rank"]]
    apart = [row for row in rows if not row["rank"]]
    drawn = ranked[:_RANKED_ROWS] + apart[:_ROWS_SET_APART]
    note = f"Ranked on {counted(ranked[0]['tasks'], 'task')}. " if len(ranked) > 1 else ""
    note += f"The table has {len(rows) - len(drawn):,} more." if len(rows) > len(drawn) else ""
    return Estimates(["", *HEADINGS], [_row(row, link_of) for row in drawn], note.strip())


def _row(row: Record, link_of: _Links) -> EstimateRow:
    marks = {"best": "best", "tied": "cannot be told from the best"}
    estimates = [
        estimate(name, measure, [row[measure + end] for end in ("", "_low", "_high")])
        for measure, name in NAMES.items()
    ]
    note = marks.get(row["success_rate_mark"], "") if row["rank"] else row["note"]
    kind = "apart" if not row["rank"] else "leading" if row["success_rate_mark"] else ""
    return EstimateRow(
        link_of(row, row["group_name"]), note, estimates, kind, percent(row["coverage"])
    )


def _other_rule(session: Session) -> dict[tuple[str, str | None], Record]:
    """The standings under the rule that the chart does not show."""
    if len(session.rules) == 1:
        return {}
    with session.using(rule=session.rules[-1]):
        session.keep("simulation_scores")
        rows = session.table("from standings").records()
    return {group_of(row): row for row in rows}


def _rule_dependence(
    rows: list[Record], other_rule: dict[tuple[str, str | None], Record]
) -> Iterator[str]:
    ranked = [row for row in rows if row["rank"]]
    others = [other_rule[group_of(row)] for row in ranked if other_rule]
    for measure in MEASURES[1:]:
        own, other = _lowest(ranked, measure), _lowest(others, measure)
        if own and other and not set(own) & set(other):
            yield (
                f"{NAMES[measure]} depends on the rule. It is lowest in {listed(own, 2)} here, but "
                f"in {listed(other, 2)} under the effective rule, which overlooks rejected calls "
                "and harmless differences."
            )


def _lowest(rows: list[Record], measure: str) -> list[str]:
    known = [row for row in rows if row[measure] is not None]
    least = min((row[measure] for row in known), default=None)
    return [row["group_name"] for row in known if row[measure] == least]
