"""Writing staged runs to the tables. The caller holds the transaction."""

from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import repeat
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from gd_sql.ingest.assembling import StagedRun
from gd_sql.ingest.formats import READER_VERSION
from gd_sql.ingest.memory import bounded_memory
from gd_sql.ingest.parts import filled
from gd_sql.ingest.rows.arguments import gold_columns
from gd_sql.ingest.rows.batches import Batch, rows_of
from gd_sql.ingest.rows.columns import COLUMNS, INDEX, INTEGER, TEXT, action_arrays, schemas
from gd_sql.ingest.rows.header import TaskRow
from gd_sql.store.definitions import read_sql

Row = dict[str, Any]

_SOLO_USER = "dummy_user"
_AGENT_SHOWN_GOLD = "llm_agent_gt"
# Batches are mapped into memory this much at a time.
_CHUNK_BYTES = 160 * 2**20
_TASK_TYPES = {"gold_hash": INTEGER, "preloaded_messages": INDEX}


def write_runs(connection: DuckDBPyConnection, runs: Mapping[StagedRun, Row]) -> None:
    """Each run comes with its id, its labels and its ingested_at. Keys follow in this order."""
    [(first_key,)] = connection.execute(
        "select coalesce(max(first_key + simulations), 1) from runs"
    ).fetchall()
    rows, key = [], first_key
    for run, given in runs.items():
        rows.append(_run_row(run, given) | {"first_key": key})
        key += len(run.content)
    policies = [{"run_id": r["run_id"], "policy": r.pop("policy")} for r in rows if "policy" in r]
    _insert(connection, "runs", _as_columns(rows))
    _insert(connection, "run_policies", _as_columns(policies))
    _insert_tasks(connection, runs)

    if batches := list(dict.fromkeys(batch for run in runs for batch in run.batches)):
        # Staged rows have no statistics, so joins are run as written: the small side is second.
        connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
        simulations = rows_of(batches, schemas("simulations"))
        with _shown(connection, simulations | {"places": _places(runs, rows)}):
            connection.execute(read_sql("load/place_simulations.sql"))
        with bounded_memory(connection, batches):
            for chunk in filled(batches, [batch.size for batch in batches], _CHUNK_BYTES):
                _load_chunk(connection, chunk)
        connection.execute("reset disabled_optimizers")
        connection.execute(f"set variable first_loaded_key = {first_key:d}")
        connection.execute(read_sql("load/complete_runs.sql"))


def execute_on_rows(connection: DuckDBPyConnection, rows: list[Row], sql: str) -> None:
    """Run SQL that reads these rows as staged_rows."""
    with _shown(connection, {"rows": pa.table(_as_columns(rows))}):
        connection.execute(sql)


def _as_columns(rows: list[Row]) -> dict[str, pa.Array]:
    names = dict.fromkeys(name for row in rows for name in row)
    return {name: pa.array([row.get(name) for row in rows]) for name in names}


def _load_chunk(connection: DuckDBPyConnection, chunk: list[Batch]) -> None:
    with _shown(connection, rows_of(chunk, schemas(*COLUMNS))):
        for step in ("staged_facts", "call_meanings", "insert_rows"):
            connection.execute(read_sql(f"load/{step}.sql"))


def _run_row(run: StagedRun, given: Row) -> Row:
    facts = run.content.header.facts
    return {
        **facts,
        **given,
        "domain": given.get("domain") or facts.get("domain"),
        "stated_domain": facts.get("domain"),
        "is_solo": facts.get("user_implementation") == _SOLO_USER,
        "was_shown_gold": facts.get("agent_implementation") == _AGENT_SHOWN_GOLD,
        "simulations": len(run.content),
        "header_hash": run.header_hash,
        "reader_version": READER_VERSION,
        **source_columns(run),
    }


def source_columns(run: StagedRun) -> Row:
    return {
        "source_format": run.format,
        "source_path": str(run.path),
        "source_bytes": run.size,
        "source_xxh128": run.digest,
    }


def _places(runs: Iterable[StagedRun], rows: list[Row]) -> pa.Table:
    staged_keys, positions = array("q"), array("q")
    first_keys: list[int] = []
    run_ids: list[str] = []
    for run, row in zip(runs, rows, strict=True):
        staged_keys += run.content.column("staged_key")
        positions.extend(range(1, len(run.content) + 1))
        first_keys += repeat(row["first_key"], len(run.content))
        run_ids += repeat(row["run_id"], len(run.content))
    numbers = {"staged_key": staged_keys, "position": positions, "first_key": first_keys}
    columns = {name: pa.array(list(values), INTEGER) for name, values in numbers.items()}
    return pa.table(columns | {"run_id": pa.array(run_ids, TEXT)})


def _insert_tasks(connection: DuckDBPyConnection, runs: Mapping[StagedRun, Row]) -> None:
    owned = [
        (row["run_id"], task)
        for run, row in runs.items()
        for task in run.content.header.tasks.values()
    ]
    columns = {
        name: pa.array([task[column] for _, task in owned], _TASK_TYPES.get(name, TEXT))
        for column, name in enumerate(TaskRow._fields[:-1])
    }
    _insert(connection, "tasks", columns | {"run_id": pa.array([id_ for id_, _ in owned], TEXT)})

    gold, _ = gold_columns([])
    gold |= {"run_id": [], "task_id": []}
    for run_id, task in owned:
        for name, values in task.gold.items():
            gold[name] += values
        gold["run_id"] += repeat(run_id, len(task.gold.get("name", ())))
        gold["task_id"] += repeat(task.task_id, len(task.gold.get("name", ())))
    _insert(connection, "task_actions", action_arrays(gold))


def _insert(connection: DuckDBPyConnection, table: str, columns: dict[str, pa.Array]) -> None:
    if (rows := pa.table(columns)).num_rows:
        with _shown(connection, {"rows": rows}):
            connection.execute(f"insert into {table} by name from staged_rows")


class _Stream:
    """Arrow rows as a plain stream. Given a table, DuckDB would first import pyarrow.dataset."""

    def __init__(self, rows: pa.Table) -> None:
        self.rows = rows

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.rows.__arrow_c_stream__(requested_schema)


@contextmanager
def _shown(connection: DuckDBPyConnection, tables: dict[str, pa.Table]) -> Iterator[None]:
    """Let SQL read each table as staged_NAME for the length of a block."""
    streams = {f"staged_{name}": _Stream(tables.pop(name)) for name in list(tables)}
    for name, stream in streams.items():
        connection.register(name, stream)
    yield
    for name, stream in streams.items():
        connection.unregister(name)
        del stream.rows  # DuckDB keeps the stream until the transaction ends.
