"""Why failures fail, and what the reward misses."""

from collections import Counter, defaultdict
from dataclasses import replace
from itertools import groupby

from gd_sql.analysis.diagnosis.examples import show_arguments
from gd_sql.analysis.notes import left_out
from gd_sql.analysis.pools import with_answer_counted_once
from gd_sql.analysis.statistics.ratios import Estimate, ratio_of_sums
from gd_sql.analysis.statistics.resampling import Resampling
from gd_sql.analysis.words.causes import CAUSES
from gd_sql.analysis.words.phrases import counted, listed, percent
from gd_sql.store.session import Session
from gd_sql.store.table import Row, Table

_ROWS_ON_A_SCREEN = 12
_DOMAINS_IN_WORDS = 3
_SHOWN = "group_name domain cause failures share low high commonest_details example"
_ADDED = {"low": "DOUBLE", "high": "DOUBLE", "example": "VARCHAR", "note": "VARCHAR"}


@with_answer_counted_once
def causes(session: Session) -> Table:
    """Each group's causes, by the failures that they affect."""
    return _causes(session)


def _causes(session: Session) -> Table:
    session.keep("failure_causes")
    table = session.table(
        """
        select cause_summary.* from cause_summary inner join cause_order using (cause)
        order by
            sum(failures) over (partition by domain) desc, domain,
            sum(failures) over (partition by domain, group_name) desc, group_name,
            failures desc, place
        """
    )
    shares = _shares(session)
    examples = show_arguments(session, (row[-2:] for row in table.rows))

    def added(row: Row) -> Row:
        _, low, high, note = shares[row[:3]]
        return low, high, examples[row[-2:]], note

    table = (
        table.with_columns(_ADDED, added)
        .titled(
            "Causes of failure",
            _SHOWN,
            [
                left_out(session),
                "low to high is the share's 95% interval, where enough tasks support one. "
                "`gd-sql show EXAMPLE` opens a conversation.",
            ],
        )
        .answering(_answer(table))
    )
    return table.briefly(_top_of_each(table))


def causes_by_domain(session: Session) -> Table:
    with session.using(by="domain"):
        return causes(session)


def leading_causes(session: Session) -> Table:
    """The commonest cause of each group, to stand under the causes of its domain."""
    table = _causes(session)
    rows = [next(rows) for _, rows in groupby(table.rows, lambda row: row[:2])]
    return replace(table, rows=rows, answer="", brief=None).titled(
        "The commonest cause in each group",
        "group_name domain cause failures share low high example",
    )


@with_answer_counted_once
def missed_harm(session: Session) -> Table:
    """The successes that made an unwanted write, by tool."""
    session.keep("simulation_status", "scoped_mismatches")
    table = session.table(
        """
        select
            group_name, domain, tool, is_unseen, count(distinct simulation_key) as successes,
            count(*) as writes, arg_min(run_id, (run_name, simulation_key)) as example_run_id,
            arg_min(simulation_id, (run_name, simulation_key)) as example_id
        from unwanted_successes where not is_earlier_copy
        group by all order by is_unseen desc, successes desc, domain, group_name, tool
        """
    )
    examples = show_arguments(session, (row[-2:] for row in table.rows))
    [(total, unseen, tool)] = session.rows(
        "select count(distinct simulation_key), count(distinct simulation_key) filter (is_unseen), "
        "mode(tool order by tool) filter (is_unseen) "
        "from unwanted_successes where not is_earlier_copy"
    )
    answer = "No success made an unwanted write."
    if total:
        answer = f"{total:,} success{'' if total == 1 else 'es'} made an unwanted write. " + (
            f"In {unseen:,} the reward ignores the database, so it missed the harm, most often "
            f"done with {tool}."
            if unseen
            else "The reward checks the database there, so none changed what it grades."
        )
    return (
        table.with_columns({"example": "VARCHAR"}, lambda row: (examples[row[-2:]],))
        .titled("What the reward misses", "group_name domain tool successes is_unseen example")
        .headed(is_unseen="reward ignores it")
        .answering(answer)
    )


def _shares(session: Session) -> dict[Row, Estimate]:
    """Each cause's share of its group's failures. Every task that has a failure is resampled."""
    tasks: defaultdict[Row, defaultdict[str, Counter[str]]] = defaultdict(
        lambda: defaultdict(Counter)
    )
    for group, domain, task, cause, failures in session.rows(
        "select group_name, domain, task_key, cause, count(*) from failure_causes "
        "where not is_earlier_copy group by all"
    ):
        tasks[group, domain][task][cause] = failures
    resampling = Resampling(session.resamples, session.seed)
    shares = {}
    for pool, by_task in tasks.items():
        totals = [found.total() for found in by_task.values()]
        for cause in set().union(*by_task.values()):
            parts = [found[cause] for found in by_task.values()]
            shares[*pool, cause] = ratio_of_sums(parts, totals, resampling)
    return shares


def _top_of_each(table: Table) -> Table:
    pools = [list(rows) for _, rows in groupby(table.rows, lambda row: row[:2])]
    each = max(1, _ROWS_ON_A_SCREEN // max(1, len(pools)))
    rows = [row for pool in pools for row in pool[:each]]
    if len(rows) == len(table.rows):
        return table
    shown = _SHOWN.replace("commonest_details", "commonest_detail")
    return replace(table, rows=rows).titled(
        f"Causes of failure, the top {each} of each", shown, table.notes
    )


def _answer(table: Table) -> str:
    overall: Counter[str] = Counter()
    by_domain: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for _, domain, cause, failures, *_ in table.rows:
        overall[cause] += failures
        by_domain[domain][cause] += failures
    if not overall:
        return "No simulation failed."
    most = max(overall.values())
    first = [CAUSES[cause] for cause in CAUSES if overall[cause] == most]
    labels = listed(f'"{words.label}"' for words in first)
    size = f"{most:,} of {counted(overall.total(), 'failure')} ({percent(most / overall.total())})"
    if len(first) > 1:
        return f"The commonest causes are {labels}, each with {size}."
    answer = f"The commonest cause is {labels}, with {size}. {first[0].sentence} {first[0].remedy}"
    others = [
        f'in {domain} it is "{CAUSES[cause].label}" ({failures:,} of {found.total():,})'
        for domain, found in by_domain.items()
        for cause, failures in found.most_common(1)
        if domain and failures > found[overall.most_common(1)[0][0]]
    ]
    return f"{answer} But {listed(others[:_DOMAINS_IN_WORDS])}." if others else answer
