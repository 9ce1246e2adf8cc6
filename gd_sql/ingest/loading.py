"""Writing staged runs to the tables. The caller holds the transaction."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import pyarrow as pa
from duckdb import DuckDBPyConnection

from gd_sql.ingest.executors import default_workers
from gd_sql.ingest.formats.batches import record_batch, staged_schema
from gd_sql.ingest.formats.records import Records
from gd_sql.ingest.naming import name_runs
from gd_sql.ingest.outcomes import IngestedRun
from gd_sql.ingest.placing import KnownRun, RunIndex
from gd_sql.ingest.staging import StagedRun
from gd_sql.store.definitions import read_sql
from gd_sql.store.runs import delete_runs

_SOLO_USER = "dummy_user"
_MAX_THREADS = 4
_BYTES_PER_THREAD = 112 * 2**20


def load(
    connection: DuckDBPyConnection, staged: list[StagedRun], earlier: list[IngestedRun]
) -> list[IngestedRun]:
    """What became of the files that came `earlier` in this ingest, and then of the staged ones."""
    index = RunIndex(connection, staged)
    homes = [index.place(run) for run in staged]
    homes = [home.survivor for home in homes]
    delete_runs(connection, [run.run_id for run in index.runs if run.absorbed_by])
    if changed := {run: run.to_load for run in index.runs if run.to_load and not run.absorbed_by}:
        _write(connection, changed)
    for known in index.runs:
        if file := known.moved_to:
            connection.execute(
                "update runs set source_path = ?, source_bytes = ?, source_sha256 = ?, "
                "source_format = ? where run_id = ?",
                [str(file.path), file.size, file.sha256, file.format, known.run_id],
            )
    sources = {
        "run_id": [home.run_id for home in homes],
        "path": [str(run.path) for run in staged],
        "stamp": [run.stamp for run in staged],
    }
    connection.execute(
        "delete from run_sources where path in (select unnest(?::varchar[]))", [sources["path"]]
    )
    _insert(connection, "run_sources", pa.table(sources))

    rows = connection.execute("select run_id, run_name, simulations from runs").fetchall()
    stored = {run_id: (name, size) for run_id, name, size in rows}
    # A run that a staged file has taken over makes a copy of the file that it came from.
    heirs = {run.run_id: run.survivor.run_id for run in index.runs if run.survivor.to_load}
    return [
        IngestedRun(file.path, "copy", heir, *stored[heir])
        if (heir := heirs.get(file.run_id))
        else file
        for file in earlier
    ] + [
        IngestedRun(
            run.path,
            home.status_of(run),
            home.run_id,
            *stored[home.run_id],
            home.stored_simulations,
        )
        for run, home in zip(staged, homes, strict=True)
    ]


def _write(connection: DuckDBPyConnection, changed: dict[KnownRun, StagedRun]) -> None:
    labels = _labels(connection, changed)
    [(first_key,)] = connection.execute(
        "select coalesce(max(first_key + simulations), 1) from runs"
    ).fetchall()
    delete_runs(connection, [k.run_id for k in changed if k.stored_simulations is not None])

    runs, parts = [], []
    run_key = first_key
    for known, run in changed.items():
        runs.append(_run_row(known, run, labels[known.run_id]) | {"first_key": run_key})
        position = 1
        for staged_key, simulations in run.spans:
            parts.append((known.run_id, run_key, staged_key, position, simulations))
            position += simulations
        run_key += run.simulations
    columns = dict.fromkeys(column for row in runs for column in row)
    _insert(connection, "runs", pa.table({c: [row.get(c) for row in runs] for c in columns}))
    _insert_tasks(connection, {known.run_id: run for known, run in changed.items()})

    names = ["run_id", "run_key", "first_staged_key", "first_position", "simulations"]
    connection.register("staged_parts", pa.table(list(map(list, zip(*parts, strict=True))), names))
    batches = {path: table for run in changed.values() for path, table in run.batches.items()}
    _bound_memory(connection, batches)
    connection.register("staged_simulations", _staged(batches, "simulations"))
    connection.execute(read_sql("load/place_simulations.sql"))
    # A stream has no row count, and the optimizer would choose to hold it whole in a hash table.
    connection.execute("set disabled_optimizers = 'join_order,build_side_probe_side'")
    for table in Records._fields[1:]:
        connection.register("staged", _staged(batches, table))
        connection.execute(f"insert into {table} by name {read_sql('load/staged_rows.sql')}")
    connection.execute(f"reset disabled_optimizers; set variable first_loaded_key = {first_key:d}")
    connection.execute(read_sql("load/complete_runs.sql"))


def _bound_memory(connection: DuckDBPyConnection, batches: Iterable[Path]) -> None:
    """Unbounded, DuckDB keeps every page that it writes. Only a huge simulation needs more room."""
    threads = min(default_workers(), _MAX_THREADS)
    largest = max((path.stat().st_size for path in batches), default=0)
    limit = max(threads, 2) * max(_BYTES_PER_THREAD, 3 * largest)
    connection.execute(f"set threads = {threads}; set memory_limit = '{limit} bytes'")


def _labels(
    connection: DuckDBPyConnection, changed: dict[KnownRun, StagedRun]
) -> dict[str, dict[str, Any]]:
    """By run id, the columns that a user may edit. They outlive a stored run's rows."""
    rows = connection.execute(
        "select run_id, run_name, experiment, has_experiment, nullif(domain, stated_domain) "
        "from runs"
    ).fetchall()
    new = {k.run_id: run.path for k, run in changed.items() if k.stored_simulations is None}
    names = name_runs(list(new.values()), taken=(name for row in rows for name in row[1:3]))
    rows += [(run_id, name, name, False, None) for run_id, name in zip(new, names, strict=True)]
    columns = ("run_name", "experiment", "has_experiment", "domain")
    return {row[0]: dict(zip(columns, row[1:], strict=True)) for row in rows}


def _run_row(known: KnownRun, run: StagedRun, labels: dict[str, Any]) -> dict[str, Any]:
    row = dict(run.header.run)
    for column in ("domain", "agent_model"):
        stated = row.pop(f"top_level_{column}", None)
        row[column] = row.get(column, stated)
    return {
        **row,
        **labels,
        "run_id": known.run_id,
        "domain": labels["domain"] or row["domain"],
        "stated_domain": row["domain"],
        "is_solo": row.get("user_implementation") == _SOLO_USER,
        "was_shown_gold": row.get("agent_implementation") == "llm_agent_gt",
        "simulations": run.simulations,
        "source_format": run.format,
        "source_path": str(run.path),
        "source_bytes": run.size,
        "source_sha256": run.sha256,
        "header_hash": known.fingerprint.header_hash,
        "ingested_at": datetime.now(UTC).replace(tzinfo=None),
    }


def _insert_tasks(connection: DuckDBPyConnection, runs: dict[str, StagedRun]) -> None:
    tasks = [(run_id, task) for run_id, run in runs.items() for task in run.header.tasks.values()]
    rows = {
        "tasks": [(run_id, *task[:-1]) for run_id, task in tasks],
        "task_actions": [
            (run_id, task.task_id, *row) for run_id, task in tasks for row in task.gold
        ],
    }
    for table, table_rows in rows.items():
        _insert(connection, table, pa.table(record_batch(table, table_rows)))


def _insert(connection: DuckDBPyConnection, table: str, rows: pa.Table) -> None:
    connection.register("staged", rows)
    connection.execute(f"insert into {table} by name select * from staged")


def _staged(batches: dict[Path, str], table: str) -> pa.RecordBatchReader:
    schema = staged_schema(table)

    def read() -> Iterator[pa.RecordBatch]:
        for path, batch_table in batches.items():
            if batch_table == table:
                with pa.OSFile(str(path)) as file:
                    yield pa.ipc.read_record_batch(file.read_buffer(), schema)

    return pa.RecordBatchReader.from_batches(schema, read())
