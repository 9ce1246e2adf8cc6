"""The columns that a batch of simulations gives each table. Loading derives the others in SQL."""

import sys
from array import array
from collections.abc import Callable, Sequence
from datetime import datetime
from operator import mul
from typing import Annotated, Any

import msgspec
import pyarrow as pa

from gd_sql.ingest.formats.values import id_text
from gd_sql.ingest.rows.facts import Facts, whole
from gd_sql.ingest.rows.header import preloaded_messages
from gd_sql.ingest.rows.texts import parse_time, reasoning_in
from gd_sql.store.tool_types import TOOL_TYPES

TEXT, INDEX, INTEGER = pa.string(), pa.int32(), pa.int64()
NUMBER, FLAG, TIME = pa.float64(), pa.bool_(), pa.timestamp("us")
TEXTS = pa.list_(TEXT)

Column = tuple[pa.DataType, Callable[[Facts], Sequence[Any]]]

# The types of what arguments.py builds, which is text unless it is named here.
_ACTION_TYPES = {"gold_index": INDEX, "compare_args": TEXTS}
_PLAIN_TIMES = list[Annotated[datetime, msgspec.Meta(tz=False)] | None]


def _reasoning(facts: Facts) -> list[str | None]:
    return [
        m.reasoning
        if m.reasoning and type(m.reasoning) is str
        else (None if m.raw_data is None else reasoning_in(m.raw_data))
        for m in facts.messages
    ]


def _gold_sources(facts: Facts) -> list[str | None]:
    return [
        None if gold_hash is None else "checks" if grades.action_checks else "task"
        for grades, gold_hash in zip(facts.grades, facts.gold_hashes, strict=True)
    ]


def _tool_type(stated: str | None) -> str | None:
    return stated.lower() if stated and stated.lower() in TOOL_TYPES else None


def _result_ids(facts: Facts) -> list[str | None]:
    return [
        None
        if (id_ := m.id) is None or m.role != "tool"
        else id_
        if type(id_) is str
        else id_text(id_)
        for m in facts.messages
    ]


def _from_bytes(packed: bytes, kind: pa.DataType) -> pa.Array:
    return pa.Array.from_buffers(kind, len(packed) // kind.byte_width, [None, pa.py_buffer(packed)])


def _numbered(counts: list[int]) -> pa.Array:
    """1, 2, 3 and so on up to each count in turn."""
    longest = memoryview(array("i", range(1, max(counts, default=0) + 1)))
    return _from_bytes(b"".join([longest[:count] for count in counts]), INDEX)


def _times(texts: list[str | None]) -> list[str | None]:
    """In UTC, as text for DuckDB to cast, which is much quicker than Arrow with datetimes."""
    try:
        msgspec.convert(texts, _PLAIN_TIMES)
    except msgspec.ValidationError:
        return [time.isoformat() if time else None for time in map(parse_time, texts)]
    return texts


COLUMNS: dict[str, dict[str, Column]] = {
    "simulations": {
        "source_id": (TEXT, lambda f: f.source_ids),
        "task_id": (TEXT, lambda f: f.task_ids),
        "trial": (INTEGER, lambda f: f.trials),
        "seed": (INTEGER, lambda f: [whole(s.seed) for s in f.simulations]),
        "reward": (NUMBER, lambda f: f.rewards),
        "reward_basis": (TEXTS, lambda f: [grades.reward_basis for grades in f.grades]),
        "reward_breakdown": (TEXT, lambda f: f.breakdowns),
        "is_db_match": (FLAG, lambda f: f.db_matches),
        "termination_reason": (TEXT, lambda f: [s.termination_reason for s in f.simulations]),
        "started_at": (TIME, lambda f: f.start_times),
        "ended_at": (TIME, lambda f: [parse_time(s.end_time) for s in f.simulations]),
        "duration_seconds": (NUMBER, lambda f: [s.duration for s in f.simulations]),
        "agent_cost": (NUMBER, lambda f: [s.agent_cost for s in f.simulations]),
        "user_cost": (NUMBER, lambda f: [s.user_cost for s in f.simulations]),
        "messages": (INDEX, lambda f: f.counts["messages"]),
        "preloaded_messages": (
            INDEX,
            lambda f: [entry.task and preloaded_messages(entry.task) for entry in f.entries],
        ),
        "has_transcript": (FLAG, lambda f: f.has_transcripts),
        "gold_source": (TEXT, _gold_sources),
        "gold_hash": (INTEGER, lambda f: f.gold_hashes),
        "transcript_hash": (INTEGER, lambda f: f.transcript_hashes),
        "content_hash": (INTEGER, lambda f: f.content_hashes),
        "grading_hash": (INTEGER, lambda f: f.grading_hashes),
    },
    "messages": {
        "message_index": (INDEX, lambda f: _numbered(f.counts["messages"])),
        "role": (TEXT, lambda f: f.roles),
        "content": (TEXT, lambda f: f.contents),
        "reasoning": (TEXT, _reasoning),
        "is_error": (FLAG, lambda f: f.errors),
        "sent_at": (TEXT, lambda f: _times([m.timestamp for m in f.messages])),
        "cost": (NUMBER, lambda f: [m.cost for m in f.messages]),
        "prompt_tokens": (
            INTEGER,
            lambda f: [m.usage and m.usage.prompt_tokens for m in f.messages],
        ),
        "completion_tokens": (
            INTEGER,
            lambda f: [m.usage and m.usage.completion_tokens for m in f.messages],
        ),
        "call_id": (TEXT, _result_ids),
        "requestor": (TEXT, lambda f: [m.requestor for m in f.messages]),
    },
    "tool_calls": {
        "call_index": (INDEX, lambda f: _numbered(f.counts["tool_calls"])),
        "message_index": (INDEX, lambda f: f.call_message_indexes),
        "call_id": (TEXT, lambda f: [call.id for call in f.calls]),
        "requestor": (TEXT, lambda f: f.call_requestors),
    },
    "gold_actions": {},
    "action_checks": {
        "gold_index": (INDEX, lambda f: _numbered(f.counts["action_checks"])),
        "name": (TEXT, lambda f: [check.action.name for check in f.action_checks]),
        "official_match": (FLAG, lambda f: [check.action_match for check in f.action_checks]),
        "action_reward": (NUMBER, lambda f: [check.action_reward for check in f.action_checks]),
        "check_type": (TEXT, lambda f: [_tool_type(check.tool_type) for check in f.action_checks]),
    },
    "outcome_checks": {
        "check_index": (INDEX, lambda f: _numbered(f.counts["outcome_checks"])),
        "kind": (TEXT, lambda f: [check.kind for check in f.outcome_checks]),
        "subject": (TEXT, lambda f: [check.subject for check in f.outcome_checks]),
        "is_met": (FLAG, lambda f: [check.is_met for check in f.outcome_checks]),
        "justification": (TEXT, lambda f: [check.justification for check in f.outcome_checks]),
    },
}


def action_arrays(columns: dict[str, list[Any]]) -> dict[str, pa.Array]:
    return {name: pa.array(each, _ACTION_TYPES.get(name, TEXT)) for name, each in columns.items()}


def record_batches(facts: Facts, keys: Sequence[int]) -> dict[str, pa.RecordBatch]:
    """Each table's rows. Until it is loaded, a row has its simulation's entry of `keys`."""
    actions = {"tool_calls": facts.call_columns, "gold_actions": facts.gold_columns}
    packed_keys = [key.to_bytes(INTEGER.byte_width, sys.byteorder) for key in keys]
    batches = {}
    for table, columns in COLUMNS.items():
        repeated = map(mul, packed_keys, facts.counts[table])
        arrays = {"staged_key": _from_bytes(b"".join(repeated), INTEGER)}
        for name, (kind, values_of) in columns.items():
            values = values_of(facts)
            is_built = isinstance(values, pa.Array)
            arrays[name] = values if is_built else pa.array(values, kind)
        batches[table] = pa.record_batch(arrays | action_arrays(actions.get(table, {})))
    return batches


def schemas(*tables: str) -> dict[str, pa.Schema]:
    """The columns that `record_batches` gives these tables."""
    empty = record_batches(Facts([], []), [])
    return {table: empty[table].schema for table in tables}
