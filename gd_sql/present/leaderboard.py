"""The leaderboard laid out for people, with each value and its interval in one cell."""

from dataclasses import replace
from itertools import groupby
from statistics import fmean

from gd_sql.analysis.comparison.leaderboard import MEASURES, Standing
from gd_sql.analysis.words.groups import NO_DOMAIN
from gd_sql.analysis.words.phrases import counted
from gd_sql.present import text
from gd_sql.store.table import Row, Table

HEADINGS = {
    "success_rate": "success",
    "total_drift": "total drift",
    "gd_mean": "GD",
    "omission_rate": "omission",
}

_MARKS = {"best": "+", "tied": "~", None: ""}
_BRIEF_OVERVIEW_ROWS = 12
_BRIEF_ROWS = 18
_BRIEF_ROWS_OF_ONE_DOMAIN = 36
_LEGEND = (
    "Percentages in which each task weighs the same, with 95% intervals where enough tasks vary. "
    "Success is better high, and the rest low. + is the best, and ~ cannot be told from it (paired "
    "by task, with Holm's correction)."
)
_SET_APART = (
    "A group with no rank is set apart, and its numbers are on its own tasks. "
    "`gd-sql compare A B` pairs any two on the tasks that they share."
)


def hundredths(value: float | None) -> str:
    return text.NULL if value is None else f"{100 * value:.0f}"


def interval(row: Standing, measure: str) -> str:
    low, high = row[f"{measure}_low"], row[f"{measure}_high"]
    return "" if low is None else f"{hundredths(low)}-{hundredths(high)}"


def by_row_name(leaderboard: Table) -> dict[str, dict[str, Standing]]:
    """Each row's standing in each domain. Rows ranked in the most domains come first."""
    rows: dict[str, dict[str, Standing]] = {}
    for row in leaderboard.records():
        rows.setdefault(row["row_name"], {})[row["domain"] or NO_DOMAIN] = row

    contested = {row["domain"] for row in leaderboard.records() if row["success_rate_mark"]}

    def order(name: str) -> tuple[int, float, bool]:
        ranked = [row for row in rows[name].values() if row["rank"]]
        ranks = [row["rank"] for row in ranked if row["domain"] in contested]
        return -len(ranks), fmean(ranks or [0]), not ranked

    return {name: rows[name] for name in sorted(rows, key=order)}


def domains_of(leaderboard: Table) -> list[str]:
    return list(dict.fromkeys(row["domain"] or NO_DOMAIN for row in leaderboard.records()))


def overview(leaderboard: Table) -> Table:
    """Success, with models or experiments as rows and domains as columns."""
    domains = domains_of(leaderboard)
    # A domain's name is the user's text, so it is a heading and not a column's name.
    columns = {f"domain_{place}": domain for place, domain in enumerate(domains, 1)}

    def success(row: Standing | None) -> str:
        if row is None:
            return ""
        if row["set_apart"]:
            return f"{hundredths(row['success_rate']):>3} (unranked)"
        return _cell(row, "success_rate")

    rows = [
        (name, *(success(standings.get(domain)) for domain in domains))
        for name, standings in by_row_name(leaderboard).items()
    ]
    table = Table(("agent_model", *columns), ("VARCHAR",) * (1 + len(columns)), rows)
    table = table.titled(
        "Success in percent, with 95% intervals (+ is the best, ~ cannot be told from it)"
    ).answering(leaderboard.answer)
    table = table.headed(agent_model="model or experiment", **columns)
    if (hidden := len(rows) - _BRIEF_OVERVIEW_ROWS) > 0:
        more = f"`--all` adds {counted(hidden, 'more row')}."
        return table.briefly(replace(table.first(_BRIEF_OVERVIEW_ROWS), notes=[more]))
    return table


def details(leaderboard: Table) -> Table:
    """Every measure, with one row per domain and group."""
    standings = leaderboard.records()
    domains = [list(rows) for _, rows in groupby(standings, lambda row: row["domain"])]
    most = _BRIEF_ROWS_OF_ONE_DOMAIN if len(domains) == 1 else _BRIEF_ROWS
    whole = _details(leaderboard, standings, [])
    if len(standings) <= most:
        return whole
    each = max(1, most // len(domains))
    leaders = [row for rows in domains for row in rows[:each]]
    apart = sum(not row["rank"] for row in standings)
    note = f"These are the first {each} of each domain. `--all` lists all {len(standings):,}" + (
        f", of which {apart:,} are set apart." if apart else "."
    )
    return whole.briefly(_details(leaderboard, leaders, [note]))


def _details(leaderboard: Table, standings: list[Standing], notes: list[str]) -> Table:
    columns = {"domain": "VARCHAR", "rank": "BIGINT", "group_name": "VARCHAR", "tasks": "BIGINT"}
    labels = list(columns)
    columns |= dict.fromkeys(MEASURES, "VARCHAR") | {"coverage": "BIGINT", "note": "VARCHAR"}
    rows: list[Row] = [
        (
            *(row[label] for label in labels),
            *(_cell(row, measure) for measure in MEASURES),
            round(100 * row["coverage"]),
            row["note"],
        )
        for row in standings
    ]
    apart = _SET_APART if any(row["set_apart"] for row in standings) else ""
    table = Table(tuple(columns), tuple(columns.values()), rows).headed(**HEADINGS)
    return table.titled(leaderboard.title, notes=[*notes, _LEGEND, apart, *leaderboard.notes])


def _cell(row: Standing, measure: str) -> str:
    ends = interval(row, measure)
    mark = _MARKS[row[f"{measure}_mark"]]
    return f"{hundredths(row[measure]):>3}{f' ({ends})' if ends else ''}{mark}"
