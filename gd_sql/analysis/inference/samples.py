"""Reading a view as arrays for the statistics, by group and domain."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gd_sql.analysis.pools import pooled
from gd_sql.analysis.statistics.separation import Cells
from gd_sql.store.session import Session
from gd_sql.store.table import Row

GROUP_LABELS = [("group_name", "VARCHAR"), ("domain", "VARCHAR")]


class Sample(NamedTuple):
    group: Row
    cells: dict[str, Cells]
    means: list[float | None]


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
    """Read the rows of `cells_sql` as one Sample for each value of `keys`.

    `cells` is a table or a subquery, and `means` is how many means it holds the sums of.
    """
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
