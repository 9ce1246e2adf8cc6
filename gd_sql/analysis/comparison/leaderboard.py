"""Which group does best in each domain, on the tasks that they share."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

import numpy as np

from gd_sql.analysis.comparison.measures import DIRECTIONS
from gd_sql.analysis.notes import left_out, settings_in_words, unshared_by_exclusion
from gd_sql.analysis.statistics.paired import changes_between, holm, swap_test
from gd_sql.analysis.statistics.ratios import mean_of_tasks
from gd_sql.analysis.statistics.resampling import ALPHA, Resampling
from gd_sql.analysis.words.phrases import counted, listed, percent
from gd_sql.store.runs import Run
from gd_sql.store.session import Session
from gd_sql.store.table import Table, table_of

Standing = dict[str, Any]

MEASURES = ("success_rate", "total_drift", "gd_mean", "omission_rate")

_COLUMNS = {
    "group_name domain row_name": "VARCHAR",
    "rank": "BIGINT",
    "set_apart": "VARCHAR",
    "tasks simulations": "BIGINT",
    **{
        columns: sql_type
        for m in MEASURES
        for columns, sql_type in ((f"{m} {m}_low {m}_high", "DOUBLE"), (f"{m}_mark", "VARCHAR"))
    },
    "coverage": "DOUBLE",
    "run_ids": "VARCHAR[]",
    "note": "VARCHAR",
}
_DOMAINS_IN_ANSWER = 4


def leaderboard(session: Session) -> Table:
    """One row per group and domain: the ranked groups in order, and then those set apart."""
    session.keep("simulation_scores")
    standings = _standings(session)
    _name_rows(standings, session.runs)
    resampling = Resampling(session.resamples, session.seed)
    domains = [list(rows) for _, rows in groupby(standings, lambda row: row["domain"])]
    for rows in domains:
        ranked = [row for row in rows if row["rank"]]
        for measure in MEASURES:
            _add_intervals(rows, measure, resampling)
            _mark(ranked, measure, resampling)
        for row in rows:
            row["note"] = _why_set_apart(row, ranked)
    shown_gold = (place for place, row in enumerate(standings) if row["set_apart"] == "shown_gold")
    table = replace(table_of(standings, _COLUMNS), starred=frozenset(shown_gold))
    return table.titled(
        f"Leaderboard ({settings_in_words(session)})",
        "domain rank group_name tasks success_rate success_rate_low success_rate_high total_drift "
        "gd_mean omission_rate coverage note",
        [left_out(session), unshared_by_exclusion(session)],
    ).answering(" ".join(_answer(domains)))


def _standings(session: Session) -> list[Standing]:
    """The rows of `standings`, each with `by_task`: for each of MEASURES, its tasks' values.

    The ranked groups of a domain list the same tasks in the same order, so they can be paired.
    """
    lists = ", ".join(f"list({measure} order by task_key)" for measure in MEASURES)
    return session.table(
        f"""
        select standings.*, per_task.by_task
        from standings
        inner join (
            select group_name, domain, [{lists}] as by_task from leaderboard_tasks group by all
        ) as per_task
            on standings.group_name = per_task.group_name
            and standings.domain is not distinct from per_task.domain
        order by
            standings.domain, rank, set_apart in ('too_small', 'shown_gold'), success_rate desc,
            standings.group_name
        """
    ).records()


def _values(row: Standing, measure: str) -> Any:
    return np.array(row["by_task"][MEASURES.index(measure)], np.float64)


def _name_rows(standings: list[Standing], runs: list[Run]) -> None:
    """Set `row_name`, which lines up a group's results across domains.

    A run with no experiment goes by its model, so that one model's runs share a row. That is done
    only if it joins some rows, and no two groups of a domain would get the same name.
    """
    by_name = {run.run_name: run for run in runs if run.run_name == run.experiment}
    models = []
    for row in standings:
        run = by_name.get(row["group_name"])
        mode = "" if row["agent_mode"] == "usual" else f" ({row['agent_mode']})"
        models.append(run.agent_model + mode if run and run.agent_model else row["group_name"])
    cells = {(model, row["domain"]) for model, row in zip(models, standings, strict=True)}
    by_model = len(set(models)) < len(cells) == len(standings)
    names = models if by_model else [row["group_name"] for row in standings]
    short = _without_providers(set(names), {run.agent_model for run in runs})
    for name, row in zip(names, standings, strict=True):
        row["row_name"] = short[name]


def _without_providers(names: set[str], models: set[str | None]) -> dict[str, str]:
    """openrouter/google/gemini becomes gemini, unless another row would have that name too."""
    short = {
        name: name.rpartition("/")[2] if {name, name.rpartition(" (")[0]} & models else name
        for name in names
    }
    uses = Counter(short.values())
    return {name: own if own and uses[own] == 1 else name for name, own in short.items()}


def _add_intervals(rows: list[Standing], measure: str, resampling: Resampling) -> None:
    for row in rows:
        estimate = mean_of_tasks(_values(row, measure), resampling)
        row[f"{measure}_low"], row[f"{measure}_high"] = estimate.low, estimate.high


def _mark(ranked: list[Standing], measure: str, resampling: Resampling) -> None:
    """Mark the best, and those that a paired test with Holm's correction cannot tell from it."""
    rows = [row for row in ranked if row[measure] is not None]
    if len(rows) < 2:
        return
    # A group that hardly writes has a low GD for that reason alone, so it cannot be the best.
    sizes = [np.count_nonzero(~np.isnan(_values(row, measure))) for row in rows]
    contenders = [row for row, size in zip(rows, sizes, strict=True) if 2 * size >= max(sizes)]
    best = max(contenders, key=lambda row: DIRECTIONS[measure] * row[measure])
    others = [row for row in rows if row is not best]
    top = _values(best, measure)
    tests = [swap_test(changes_between(top, _values(row, measure)), resampling) for row in others]
    for row, p in zip(others, holm(tests), strict=True):
        row[f"{measure}_mark"] = "tied" if p is not None and p >= ALPHA else None
    for row in contenders:
        if row[measure] == best[measure]:
            row[f"{measure}_mark"] = "best"


def _why_set_apart(row: Standing, ranked: list[Standing]) -> str | None:
    match row["set_apart"]:
        case "shown_gold":
            return "shown the gold"
        case "too_small":
            return f"only {counted(row['tasks'], 'task')}"
        case "other_mode":
            return "solo mode" if row["agent_mode"] == "solo" else "not in solo mode"
        case "other_gold":
            return f"other gold in {counted(row['other_gold_tasks'], 'task')}"
        case "other_tasks":
            return f"has {row['shared_tasks']:,} of the {ranked[0]['tasks']:,} shared tasks"
    return None


def _answer(domains: list[list[Standing]]) -> Iterator[str]:
    if not domains:
        yield "There is no simulation to rank."
    largest = sorted(domains, key=lambda rows: -sum(bool(row["rank"]) for row in rows))
    yield from map(lead_in_words, largest[:_DOMAINS_IN_ANSWER])
    if more := largest[_DOMAINS_IN_ANSWER:]:
        yield f"The table has {counted(len(more), 'more domain')}."
    if apart := sum(not row["rank"] for rows in domains for row in rows):
        yield f"{counted(apart, 'group')} {'is' if apart == 1 else 'are'} set apart and not ranked."


def lead_in_words(rows: list[Standing]) -> str:
    """Who leads, given one domain's rows of the leaderboard."""
    where = f"In {rows[0]['domain']}" if rows[0]["domain"] else "Among runs with no domain"
    return f"{where}, {_lead([row for row in rows if row['rank']])}."


def _lead(ranked: list[Standing]) -> str:
    if not ranked:
        return "nothing can be ranked: every group is too small or was shown the gold"
    first, *others = ranked
    name, tasks = first["group_name"], counted(first["tasks"], "task")
    if first["row_name"] not in name:
        name += f" ({first['row_name']})"
    success = f"{percent(first['success_rate'])} success on {tasks}"
    if not others:
        return f"only {name} can be ranked, with {success}"
    level = [row for row in others if row.get("success_rate_mark") == "best"]
    close = [row for row in others if row.get("success_rate_mark") == "tied"]
    if not level and not close:
        return f"{name} is clearly best, with {success}"
    if not level:
        return f"{name} leads with {success}, but {_rivals(close)} cannot be told from it"
    lead = f"{name} shares the lead with {_rivals(level)}, at {success}"
    return f"{lead}, but {_rivals(close)} cannot be told from them" if close else lead


def _rivals(rows: list[Standing]) -> str:
    names = [row["group_name"] for row in rows]
    return listed(names) if len(names) <= 2 else f"{len(names):,} others"
