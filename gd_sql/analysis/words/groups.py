"""The names of groups and domains, in a table and in a sentence."""

from collections.abc import Callable, Sequence

from gd_sql.analysis.words.phrases import listed
from gd_sql.store.runs import POOLED
from gd_sql.store.table import Record

ALL_DOMAINS = "all domains"
NO_DOMAIN = "no domain"

_MOST_NAMED = 4


def group_of(row: Record) -> tuple[str, str | None]:
    return row["group_name"], row["domain"]


def widest_groups(rows: Sequence[Record]) -> list[Record]:
    """The rows of each domain's pool of all runs. A domain with no pool keeps all its rows."""
    pooled = {row["domain"] for row in rows if row["group_name"] == POOLED}
    return [row for row in rows if row["group_name"] == POOLED or row["domain"] not in pooled]


def named(
    rows: Sequence[Record], among: Sequence[Record], detail: Callable[[Record], str] | None = None
) -> str:
    """The rows' groups, listed for a sentence, each with its `detail` in brackets.

    A group goes by its domain alone if no other in `among` has that domain. Past a few, the groups
    are counted and not named.
    """
    groups = set(map(group_of, among))
    if len(rows) > _MOST_NAMED:
        return f"{len(rows):,} of {len(groups):,} groups"
    names = []
    for row in rows:
        name = row["domain"] or row["group_name"]
        if row["domain"] and sum(domain == name for _, domain in groups) > 1:
            name += f" for {row['group_name']}"
        if row["domain"] == ALL_DOMAINS:  # "In all domains" would claim it of each one.
            name = name.replace(ALL_DOMAINS, f"{ALL_DOMAINS} taken together", 1)
        names.append(f"{name} ({words})" if detail and (words := detail(row)) else name)
    return listed(names)
