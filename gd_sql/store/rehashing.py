"""The part of the migration to format 2 that SQL cannot do: hashing the simulations anew.

Format 1 hashed what it had derived, too. With today's hashes, a stored run and a newly read copy
of it are known to be the same without the stored run's file.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from gd_sql.store.fingerprints import content_hash, stable_hash, transcript_hash

Row = tuple[Any, ...]

_SIMULATIONS_AT_ONCE = 2000
# The columns that format 1 hashed, in its order.
_MESSAGES = (
    "message_index, role, content, reasoning, is_error, sent_at, cost, prompt_tokens, "
    "completion_tokens"
)
_CALLS = (
    "call_index, message_index, turn, call_id, requestor, result_index, is_rejected, name, tool, "
    "encode(arguments), encode(canonical_arguments), encode(inner_arguments), "
    "encode(canonical_inner_arguments)"
)


def rehash_format_1(connection: DuckDBPyConnection) -> None:
    keys = [
        key
        for (key,) in connection.execute(
            "select simulation_key from simulations order by 1"
        ).fetchall()
    ]
    hashes: list[tuple[int, int, int]] = []
    for start in range(0, len(keys), _SIMULATIONS_AT_ONCE):
        some = keys[start : start + _SIMULATIONS_AT_ONCE]
        hashes += _hashes(connection, f"simulation_key between {some[0]:d} and {some[-1]:d}")
    if hashes:
        names = ["simulation_key", "transcript_hash", "content_hash"]
        connection.register("rehashed", pa.table(list(map(list, zip(*hashes, strict=True))), names))
        connection.execute(
            "update simulations set transcript_hash = rehashed.transcript_hash, "
            "content_hash = rehashed.content_hash from rehashed "
            "where simulations.simulation_key = rehashed.simulation_key"
        )
        connection.unregister("rehashed")


def _hashes(connection: DuckDBPyConnection, chosen: str) -> Iterator[tuple[int, int, int]]:
    def by_key(table: str, columns: str) -> dict[int, list[Row]]:
        found = defaultdict(list)
        sql = f"select simulation_key, {columns} from {table} where {chosen} order by 1, 2"
        for row in connection.execute(sql).fetchall():
            found[row[0]].append(row[1:])
        return found

    all_messages, all_calls = by_key("messages", _MESSAGES), by_key("tool_calls", _CALLS)
    checks = by_key("action_checks", "gold_index, official_match")
    columns = "simulation_id, task_id, trial, started_at, transcript_hash, reward, gold_hash"
    for key, [row] in by_key("simulations", columns).items():
        stored_id, task, trial, start, old_hash, reward, gold = row
        rest = (task, trial, start)
        messages, calls = all_messages[key], all_calls[key]
        # The stored id may have been made up or given a suffix. The old hash tells the file's.
        ids = (stored_id, re.sub(r"~\d+$", "", stored_id), None)
        fitting = (id_ for id_ in ids if stable_hash(((id_, *rest), messages, calls)) == old_hash)
        transcript = transcript_hash(
            (next(fitting, stored_id), task, trial, start),
            ([m[1] for m in messages], [m[2] for m in messages], [m[4] is True for m in messages]),
            (
                [c[1] for c in calls],
                [c[4] for c in calls],
                [c[7] for c in calls],
                [c[10] or c[9] for c in calls],
            ),
        )
        matches = [is_matched for _, is_matched in checks[key]]
        yield key, transcript, content_hash(transcript, reward, gold if matches else None, matches)
