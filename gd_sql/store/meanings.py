"""Working out again what the stored facts mean, when a rule for that has changed."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import xxhash

from gd_sql.errors import QueryError
from gd_sql.store.definitions import read_sql
from gd_sql.store.quoting import literal_list
from gd_sql.store.runs import check_label

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_STEPS = ("load/stored_facts.sql", "load/call_meanings.sql", "load/update_meanings.sql")
_SIMULATIONS_AT_ONCE = 20_000


def meanings_hash() -> str:
    texts = map(read_sql, (*_STEPS, "seeds/built_in_rejections.csv"))
    return xxhash.xxh3_64_hexdigest("".join(texts).encode())


def derive_again(connection: "DuckDBPyConnection") -> None:
    """Pairing, rejection and turns, for every stored call. The caller holds the transaction."""
    size = _SIMULATIONS_AT_ONCE
    starts = f"select distinct simulation_key // {size} * {size} from simulations order by 1"
    for (start,) in connection.execute(starts).fetchall():
        connection.execute(
            f"set variable first_key = {start}; set variable end_key = {start + size}"
        )
        for step in _STEPS:
            connection.execute(read_sql(step))


def rejection_prefixes(connection: "DuckDBPyConnection") -> list[tuple[str, bool]]:
    """Each prefix that marks a result as a rejection, and whether it is the user's."""
    return connection.execute(
        "select prefix, false from built_in_rejections "
        "union all select prefix, true from user_rejections order by 2, 1"
    ).fetchall()


def set_rejection_prefixes(connection: "DuckDBPyConnection", prefixes: Iterable[str]) -> int:
    """Replace the user's prefixes, and return how many calls are now rejected that were not.

    The count is negative if fewer are rejected. The caller holds the transaction.
    """
    distinct = list(dict.fromkeys([prefixes] if isinstance(prefixes, str) else prefixes))
    for prefix in distinct:
        if not isinstance(prefix, str) or not prefix.strip():
            raise QueryError("A rejection prefix must be text that is not blank.")
        check_label(prefix)
    count = "select count(*) from tool_calls where is_rejected"
    [(before,)] = connection.execute(count).fetchall()
    connection.execute(
        "delete from user_rejections;"
        f"insert into user_rejections select unnest({literal_list(distinct)})"
    )
    derive_again(connection)
    [(after,)] = connection.execute(count).fetchall()
    return int(after - before)
