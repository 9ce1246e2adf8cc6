"""Reading a view by group for the statistics, with each domain's runs pooled by default."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any

import numpy as np

from gd_sql.analysis.shared import POOLED, counted
from gd_sql.analysis.statistics.separation import Cells
from gd_sql.store.quoting import literal_list
from gd_sql.store.session import Session
from gd_sql.store.table import Row

GROUP_LABELS = [("group_name", "VARCHAR"), ("domain", "VARCHAR")]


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
    note = f'"{POOLED}" pools the runs of a domain'
    if in_pool := _in_pool(session):
        [(copies,)] = session.rows(f"select count(*) from {_copies(in_pool)}")
        if copies:
            note += f", less {counted(copies, 'simulation')} that a later run holds too"
    return f"{note}. `--by experiment` or `--by model` keeps them apart."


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
) -> Iterator[tuple[Row, Mapping[str, Cells], list[Any]]]:
    """For each group and domain: the cells of each score, and the mean of each of `means`.

    The view also has the columns task_key, is_success and total_drift.
    """
    sums = "".join(f", fsum({m}) as sum_{i}, count({m}) as n_{i}" for i, m in enumerate(means))
    averages = "".join(f", ratio(fsum(sum_{i}), sum(n_{i}))" for i in range(len(means)))
    sql = f"""
        with cells as (
            select
                label, domain, task_key, total_drift > 0 as is_flagged, {", ".join(scores)},
                count(*) filter (where not is_success) as failures,
                count(*) filter (where is_success) as successes{sums}
            from {pooled(session, view, keep_groups=keep_groups)}
            where is_success is not null
            group by all
        )
        select
            label, domain, list(task), list(coalesce(is_flagged, false)::double),
            list(failures::double), list(successes::double),
            {", ".join(f"list(coalesce({score}::double, 'nan'))" for score in scores)}{averages}
        from (select *, dense_rank() over (order by task_key) as task from cells)
        group by label, domain order by label, domain
        """
    for label, domain, task, flags, failures, successes, *rest in rows_of_arrays(session, sql):
        cells = {
            score: Cells(np.asarray(task), values, flags, failures, successes)
            for score, values in zip(scores, rest, strict=False)
        }
        yield (label, domain), cells, rest[len(scores) :]
