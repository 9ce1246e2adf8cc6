"""Rows as Arrow record batches."""

from collections.abc import Sequence
from itertools import repeat

import pyarrow as pa

from gd_sql.ingest.formats.arguments import Row
from gd_sql.ingest.formats.records import Records

_TEXT, _INDEX, _INTEGER = pa.string(), pa.int32(), pa.int64()
_NUMBER, _FLAG, _TIME = pa.float64(), pa.bool_(), pa.timestamp("us")

_ACTION = {
    "name": _TEXT,
    "tool": _TEXT,
    "arguments": _TEXT,
    "canonical_arguments": _TEXT,
    "inner_arguments": _TEXT,
    "canonical_inner_arguments": _TEXT,
}
_GOLD = {
    "gold_index": _INDEX,
    "action_id": _TEXT,
    "requestor": _TEXT,
    "compare_args": pa.list_(_TEXT),
    **_ACTION,
}
FIELDS = {
    "simulations": {
        "source_id": _TEXT,
        "task_id": _TEXT,
        "trial": _INTEGER,
        "started_at": _TIME,
        "seed": _INTEGER,
        "reward": _NUMBER,
        "is_db_match": _FLAG,
        "termination_reason": _TEXT,
        "ended_at": _TIME,
        "duration_seconds": _NUMBER,
        "agent_cost": _NUMBER,
        "user_cost": _NUMBER,
        "messages": _INDEX,
        "turns": _INDEX,
        "has_transcript": _FLAG,
        "gold_source": _TEXT,
        "gold_hash": _INTEGER,
        "transcript_hash": _INTEGER,
        "content_hash": _INTEGER,
    },
    "messages": {
        "message_index": _INDEX,
        "role": _TEXT,
        "content": _TEXT,
        "reasoning": _TEXT,
        "is_error": _FLAG,
        "sent_at": _TIME,
        "cost": _NUMBER,
        "prompt_tokens": _INTEGER,
        "completion_tokens": _INTEGER,
    },
    "tool_calls": {
        "call_index": _INDEX,
        "message_index": _INDEX,
        "turn": _INDEX,
        "call_id": _TEXT,
        "requestor": _TEXT,
        "result_index": _INDEX,
        "is_rejected": _FLAG,
        **_ACTION,
    },
    "gold_actions": _GOLD,
    "action_checks": {
        "gold_index": _INDEX,
        "name": _TEXT,
        "official_match": _FLAG,
        "action_reward": _NUMBER,
        "check_type": _TEXT,
    },
    "tasks": {
        "run_id": _TEXT,
        "task_id": _TEXT,
        "purpose": _TEXT,
        "persona": _TEXT,
        "instructions": _TEXT,
        "ticket": _TEXT,
        "gold_hash": _INTEGER,
    },
    "task_actions": {"run_id": _TEXT, "task_id": _TEXT, **_GOLD},
}


def record_batch(table: str, rows: Sequence[Row]) -> pa.RecordBatch:
    return pa.RecordBatch.from_struct_array(pa.array(rows, pa.struct(FIELDS[table])))


def staged_schema(table: str) -> pa.Schema:
    return pa.schema({**FIELDS[table], "staged_key": _INTEGER})


class BatchBuilder:
    """Collects simulations' rows. Each row has its simulation's staged key until it is loaded."""

    def __init__(self, first_key: int) -> None:
        self.next_key = first_key
        self._rows = Records([], [], [], [], [])
        self._keys: list[list[int]] = [[] for _ in Records._fields]

    def add(self, records: Records) -> None:
        for rows, keys, added in zip(self._rows, self._keys, records, strict=True):
            rows += added
            keys += repeat(self.next_key, len(added))
        self.next_key += 1

    def drain(self) -> dict[str, pa.Buffer]:
        """The rows collected so far, as one serialized batch for each table that has any."""
        buffers = {}
        for table, rows, keys in zip(Records._fields, self._rows, self._keys, strict=True):
            if rows:
                batch = record_batch(table, rows)
                keyed = batch.append_column("staged_key", pa.array(keys, _INTEGER))
                buffers[table] = keyed.serialize()
                rows.clear()
                keys.clear()
        return buffers
