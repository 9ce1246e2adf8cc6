"""Parquet files for BI tools, with a manifest."""

import json
import shutil
import tempfile
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb

from gd_sql._version import __version__
from gd_sql.analysis import build_table
from gd_sql.errors import GdSqlError
from gd_sql.ingest.formats.files import sha256
from gd_sql.store.definitions import definitions
from gd_sql.store.install import FORMAT_VERSION
from gd_sql.store.quoting import identifier, literal
from gd_sql.store.session import Session

MANIFEST = "manifest.json"
_GENERATOR = "gd-sql"
_STATISTICS = ("auc", "early_warning", "sensitivity", "trend")
# Bookkeeping, views that are empty until two sides are named, and a second copy of every result.
_NOT_EXPORTED = {
    "warehouse_info",
    "run_sources",
    "compared_tasks",
    "compared_tools",
    "call_results",
}
_PLAIN_TYPES = {"BIGINT", "BOOLEAN", "DOUBLE", "INTEGER", "TIMESTAMP", "VARCHAR"}


def export(session: Session, out: Path, *, partition_by_run: bool) -> dict[str, Any]:
    """Write everything aside first, and only then put it in place. Returns the manifest."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        previous = _previous_files(out)
        with tempfile.TemporaryDirectory(prefix=".gd-sql-export-", dir=out) as folder:
            draft = Path(folder)
            manifest = _write_draft(session, draft, partition_by_run)
            _put_in_place(draft, out, [*manifest["files"], MANIFEST], previous)
    except (OSError, duckdb.IOException) as error:
        raise GdSqlError(
            f"Cannot export to {out}: {error}. The last export is as it was."
        ) from None
    return manifest


def _write_draft(session: Session, draft: Path, partition_by_run: bool) -> dict[str, Any]:
    names = [n for n, d in definitions().items() if d.is_public and n not in _NOT_EXPORTED]
    # The statistics leave a core idle, so the relations are written meanwhile.
    with ThreadPoolExecutor(1) as pool:
        statistics = pool.submit(_copy_statistics, session.twin(), draft)
        session.keep(
            "step_tallies", "step_drift", "simulation_scores", "check_parity", "argument_diffs"
        )
        row_counts = {name: _copy(session, name, draft, partition_by_run) for name in names}
        row_counts |= statistics.result()
    manifest = {
        "generator": _GENERATOR,
        "gd_sql_version": __version__,
        "duckdb_version": duckdb.__version__,
        "format_version": FORMAT_VERSION,
        "exported_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "settings": {
            **session.options,
            **session.settings,
            "resamples": session.resamples,
            "seed": session.seed,
        },
        "runs": session.table(
            "select run_id, run_name, simulations, source_sha256 from runs order by run_name"
        ).records(),
        "row_counts": row_counts,
        "files": {
            path.relative_to(draft).as_posix(): sha256(path)
            for path in sorted(draft.rglob("*.parquet"))
        },
    }
    (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
    return manifest


def _copy_statistics(session: Session, draft: Path) -> dict[str, int]:
    with session.connection:
        for name in _STATISTICS:
            session.connection.register(f"stats_{name}", build_table(session, name).to_arrow())
        return {f"stats_{n}": _copy(session, f"stats_{n}", draft, False) for n in _STATISTICS}


def _copy(session: Session, name: str, draft: Path, partition_by_run: bool) -> int:
    relation = session.connection.sql(f"from {name}")
    types = dict(zip(relation.columns, map(str, relation.types), strict=True))
    columns = filter(None, (_plain_column(*column) for column in types.items()))
    is_view = name in definitions() and definitions()[name].kind == "view"
    query = f"select {', '.join(columns)} from {name} {'order by all' if is_view else ''}"

    def copy(target: Path, options: str = "") -> int:
        [(rows,)] = session.rows(
            f"copy ({query}) to {literal(target.absolute())} (format parquet{options})"
        )
        return int(rows)

    if not partition_by_run or "run_id" not in types:
        return copy(draft / f"{name}.parquet")
    folder = draft / name
    rows = copy(folder, ", partition_by run_id, write_partition_columns true")
    # Engines disagree on a column that is in both a file and its folder's name, so flatten them.
    for partition in list(folder.glob("run_id=*")):
        for number, file in enumerate(sorted(partition.iterdir())):
            file.rename(folder / f"{partition.name.removeprefix('run_id=')}-{number}.parquet")
    if not rows:
        folder.mkdir(exist_ok=True)
        copy(folder / "empty.parquet")
    return rows


def _plain_column(name: str, sql_type: str) -> str | None:
    column = identifier(name)
    if name == "first_key":
        return None
    if name == "simulation_key":  # The number is local to one warehouse. This text is not.
        return "run_id || '/' || simulation_id as simulation_uid"
    if name.endswith("_hash"):  # BI tools would round so large an integer.
        return f"hex({column}) as {column}"
    if sql_type in _PLAIN_TYPES:
        return column
    return f"{column if sql_type == 'JSON' else f'to_json({column})'}::varchar as {column}"


def _previous_files(out: Path) -> set[str]:
    """The files that the last export wrote, and that nobody has changed since."""
    if not (out / MANIFEST).exists():
        return set()
    try:
        manifest = json.loads((out / MANIFEST).read_bytes())
        if manifest["generator"] == _GENERATOR:
            return {MANIFEST} | {
                name
                for name, digest in manifest["files"].items()
                if (out / name).resolve().is_relative_to(out.resolve())
                and (out / name).is_file()
                and sha256(out / name) == digest
            }
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise _in_the_way(out / MANIFEST)


def _in_the_way(path: Path) -> GdSqlError:
    return GdSqlError(
        f"{path} was not written by gd-sql's last export, or has been changed since. "
        "Move it, or export to another folder."
    )


def _put_in_place(draft: Path, out: Path, names: list[str], previous: set[str]) -> None:
    for name in names:
        if (out / name).exists() and name not in previous:
            raise _in_the_way(out / name)
    # Outside the draft, which is always deleted, so that it outlives even a failed rollback.
    aside = draft.with_name(f"{draft.name}-previous")
    moves = [(out / name, aside / name) for name in sorted(previous)]
    moves += [(draft / name, out / name) for name in names]
    done = []
    try:
        for source, target in moves:
            target.parent.mkdir(parents=True, exist_ok=True)
            source.rename(target)
            done.append((source, target))
    except BaseException:  # Such as a file that a BI tool holds open on Windows.
        for source, target in reversed(done):
            target.rename(source)
        shutil.rmtree(aside, ignore_errors=True)
        raise
    shutil.rmtree(aside, ignore_errors=True)
    for folder in {(out / name).parent for name in previous} - {out}:
        if not any(folder.iterdir()):
            folder.rmdir()
