"""Reading a view by group for the statistics, with each domain's runs pooled by default."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple

from gd_sql.analysis.shared import POOLED, copies_dropped
from gd_sql.analysis.statistics.separation import Cells
from gd_sql.store.quoting import literal_list
from gd_sql.store.session import Session
from gd_sql.store.table import Row

GROUP_LABELS = [("group_name", "VARCHAR"), ("domain", "VARCHAR")]


class Sample(NamedTuple):
    group: Row
    cells: dict[str, Cells]
    means: list[float | None]


def pooled_domains(session: Session) -> list[str]:
    """The domains that have several experiments, unless the user said how to group."""
    groups = {(run.domain, run.experiment) for run in session.runs if run.simulations}
    sizes = Counter(domain for domain, _ in groups if domain and "by" not in session.options)
    return [domain for domain, size in sizes.items() if size > 1]


def pooled(session: Session, view: str, *, keep_groups: bool = False) -> str:
    """A subquery of the view's rows under each `label` that counts them.

    The view has the columns simulation_key, group_name, domain and is_earlier_copy. A pool stands
    beside its groups, or in their place.
    """
    own = f"select group_name as label, * from {view} where not is_earlier_copy"
    if not (in_pool := _in_pool(session)):
        return f"({own})"
    return f"""(
        select unnest([
            if(not is_earlier_copy and ({keep_groups} or not {in_pool}), group_name, null),
            if({in_pool} and copies.simulation_key is null, '{POOLED}', null)
        ].list_filter(lambda name: name is not null)) as label, counted.*
        from {view} as counted
        left join {_copies(in_pool)} as copies on counted.simulation_key = copies.simulation_key
    )"""


def pooling_note(session: Session) -> str:
    if not pooled_domains(session):
        return ""
    note = f'"{POOLED}" pools the runs of a domain. `--by experiment` keeps them apart.'
    if in_pool := _in_pool(session):
        session.keep("simulation_status")
        [(copies,)] = session.rows(f"select count(*) from {_copies(in_pool)}")
        if copies:
            return f"{note} {copies_dropped(copies)}"
    return note


def by_domain_unless_told(session: Session) -> AbstractContextManager[None]:
    """A block in which each domain's runs are one group, unless the user said how to group."""
    return session.using(by=session.options.get("by", "domain"))


def _in_pool(session: Session) -> str | None:
    domains = pooled_domains(session) if session.settings["by"] == "experiment" else []
    return f"coalesce(domain in {literal_list(domains)}, false)" if domains else None


def _copies(in_pool: str) -> str:
    members = f"select simulation_key, domain as pool from simulation_status where {in_pool}"
    return f"(with members as ({members}) select simulation_key from earlier_copies_in('members'))"


def rows_of_arrays(session: Session, sql: str) -> Iterator[Row]:
    """A query's rows, with each list as a NumPy array, which must hold no null."""
    columns = session.connection.execute(sql).fetchnumpy().values()
    return zip(*(column.tolist() for column in columns), strict=True)


def samples(
    session: Session,
    view: str,
    scores: Sequence[str],
    *,
    keep_groups: bool = False,
    means: Sequence[str] = (),
) -> Iterator[Sample]:
    """For each group and domain: the cells of each score, and the mean of each of `means`.

    The view is one for `pooled`, and also has the columns task_key, is_success and total_drift.
    """
    cells = cells_sql(pooled(session, view, keep_groups=keep_groups), scores, means)
    return listed_cells(session, f"({cells})", scores, len(means))


def cells_sql(labelled: str, scores: Sequence[str], means: Sequence[str] = ()) -> str:
    """A query that counts simulations by label, domain, task and scores."""
    sums = "".join(f", fsum({m}) as sum_{i}, count({m}) as n_{i}" for i, m in enumerate(means))
    return f"""
        select
            label, domain, task_key, total_drift > 0 as is_flagged, {", ".join(scores)},
            count(*) filter (where not is_success) as failures,
            count(*) filter (where is_success) as successes{sums}
        from {labelled}
        where is_success is not null
        group by all
        """


def listed_cells(
    session: Session,
    cells: str,
    scores: Sequence[str],
    means: int = 0,
    keys: Sequence[str] = ("label", "domain"),
) -> Iterator[Sample]:
    lists = ", ".join(f"list(coalesce({score}::double, 'nan'))" for score in scores)
    averages = "".join(f", ratio(fsum(sum_{i}), sum(n_{i}))" for i in range(means))
    sql = f"""
        select
            {", ".join(keys)}, list(task), list(coalesce(is_flagged, false)::double),
            list(failures::double), list(successes::double), {lists}{averages}
        from (select *, dense_rank() over (order by task_key) as task from {cells})
        group by all order by {", ".join(keys)}
        """
    for row in rows_of_arrays(session, sql):
        task, flags, failures, successes, *rest = row[len(keys) :]
        by_score = {
            score: Cells(task, values, flags, failures, successes)
            for score, values in zip(scores, rest, strict=False)
        }
        yield Sample(row[: len(keys)], by_score, rest[len(scores) :])
