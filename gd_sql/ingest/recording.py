"""Bringing the warehouse in line with the staged runs. The caller holds the transaction."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta

from duckdb import DuckDBPyConnection

from gd_sql.ingest.assembling import StagedRun
from gd_sql.ingest.identity import stored_fingerprints
from gd_sql.ingest.loading import Row, execute_on_rows, source_columns, write_runs
from gd_sql.ingest.naming import name_runs
from gd_sql.ingest.outcomes import IngestedRun
from gd_sql.ingest.placing import KnownRun, Placement, Placer
from gd_sql.store.runs import delete_runs

# What outlives a run's rows. The domain does only if the user set it, or the tools told it.
# The SHA-256 that format 1 stored does for as long as the source has those bytes.
_KEPT = {
    "run_id": "run_id",
    "run_name": "run_name",
    "experiment": "experiment",
    "has_experiment": "has_experiment",
    "domain": "nullif(domain, stated_domain)",
    "ingested_at": "ingested_at",
    "source_sha256": "source_sha256",
}
_TICK = timedelta(microseconds=1)


def record(connection: DuckDBPyConnection, staged: list[StagedRun]) -> dict[StagedRun, IngestedRun]:
    if not staged:
        return {}
    found = connection.execute(f"select {', '.join(_KEPT.values())} from runs").fetchall()
    kept = {row[0]: dict(zip(_KEPT, row, strict=True)) for row in found}
    known = _known_runs(connection) if kept else []
    neighbours = [run.fingerprint.path for run in known]
    placements = Placer(known, staged).place()

    loaded = {run: place for run, place in placements.items() if place.is_loaded}
    delete_runs(
        connection, [place.run.run_id for place in loaded.values() if place.run.run_id in kept]
    )
    added = [run for run, place in loaded.items() if place.status == "added"]
    taken = (row[label] for row in kept.values() for label in ("run_name", "experiment"))
    latest = max((row["ingested_at"] for row in kept.values()), default=datetime.min)
    for run, name in zip(added, name_runs(added, neighbours, taken), strict=True):
        kept[loaded[run].run.run_id] = new_labels(loaded[run].run.run_id, name)
    for place in loaded.values():
        if not place.keeps_its_turn:
            latest = max(datetime.now(UTC).replace(tzinfo=None), latest + _TICK)
            kept[place.run.run_id]["ingested_at"] = latest
    for place in placements.values():
        if place.status != "copy" and not place.has_same_bytes:
            kept[place.run.run_id]["source_sha256"] = None
    if loaded:
        write_runs(connection, {run: kept[place.run.run_id] for run, place in loaded.items()})
    _note_moves(connection, placements, kept)
    _note_sources(connection, placements)
    return {
        run: IngestedRun(
            run.path,
            place.status,
            place.run.run_id,
            kept[place.run.run_id]["run_name"],
            place.run.fingerprint.simulations,
            place.run.stored_simulations,
        )
        for run, place in placements.items()
    }


def new_labels(run_id: str, name: str) -> Row:
    return {"run_id": run_id, "run_name": name, "experiment": name, "has_experiment": False}


def _known_runs(connection: DuckDBPyConnection) -> list[KnownRun]:
    own_files = defaultdict(list)
    for run_id, path in connection.execute(
        "select run_id, path from run_sources inner join runs using (run_id) "
        "where coalesce(folder, path) = source_path"
    ).fetchall():
        own_files[run_id].append(path)
    return [
        KnownRun(run_id, fingerprint, own_files[run_id], fingerprint.simulations)
        for run_id, fingerprint in stored_fingerprints(connection)
    ]


def _note_moves(
    connection: DuckDBPyConnection, placements: dict[StagedRun, Placement], kept: dict[str, Row]
) -> None:
    """For the runs that keep their rows, and may now have another file."""
    relocated = [
        {name: kept[place.run.run_id][name] for name in ("run_id", "source_sha256")}
        | source_columns(run)
        for run, place in placements.items()
        if place.status != "copy" and not place.is_loaded
    ]
    if relocated:
        changes = ", ".join(f"{c} = staged_rows.{c}" for c in relocated[0] if c != "run_id")
        execute_on_rows(
            connection,
            relocated,
            f"update runs set {changes} from staged_rows where runs.run_id = staged_rows.run_id",
        )


def _note_sources(connection: DuckDBPyConnection, placements: dict[StagedRun, Placement]) -> None:
    sources = [
        {
            "run_id": place.run.run_id,
            "path": str(source.path),
            "stamp": source.stamp,
            "folder": str(run.path) if run.joins_folder else None,
            "encoding": source.encoding,
        }
        for run, place in placements.items()
        for source in run.sources
    ]
    execute_on_rows(
        connection,
        sources,
        "delete from run_sources where path in (select path from staged_rows) "
        "or folder in (select folder::varchar from staged_rows);"
        "insert into run_sources by name from staged_rows",
    )
