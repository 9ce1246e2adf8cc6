"""Parquet files for BI tools, with a README and a manifest."""

import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb

from gd_sql._version import __version__
from gd_sql.analysis import build_table
from gd_sql.errors import GdSqlError
from gd_sql.ingest.digests import file_sha256
from gd_sql.present.exporting import contents, guide
from gd_sql.present.exporting.parquet import Writer
from gd_sql.present.exporting.placing import GENERATOR, MANIFEST, previous_files, put_in_place
from gd_sql.store.drafts import draft_folder
from gd_sql.store.install import FORMAT_VERSION
from gd_sql.store.keeping import KEEPABLE
from gd_sql.store.session import Session
from gd_sql.store.table import Table

_README = "README.md"
_OTHER_README = "README.gd-sql.md"


def export(session: Session, out: Path, *, partition_by_run: bool) -> dict[str, Any]:
    """Write everything aside first, and only then put it in place. Returns the manifest."""
    try:
        out.mkdir(parents=True, exist_ok=True)
        previous = previous_files(out)
        is_taken = (out / _README).exists() and _README not in previous
        with draft_folder(out, ".gd-sql-export-") as draft:
            manifest = _write_draft(session, draft, partition_by_run)
            readme = draft / (_OTHER_README if is_taken else _README)
            readme.write_text(guide.readme(manifest), encoding="utf-8")
            manifest["readme"] = {readme.name: file_sha256(readme)}
            (draft / MANIFEST).write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
            put_in_place(draft, out, [*manifest["files"], readme.name, MANIFEST], previous)
    except (OSError, duckdb.IOException) as error:
        raise GdSqlError(
            f"Cannot export to {out}: {error}. The last export is as it was."
        ) from None
    return manifest


def _write_draft(session: Session, draft: Path, partition_by_run: bool) -> dict[str, Any]:
    writer = Writer(session, draft, partition_by_run=partition_by_run)

    def write_tables(twin: Session) -> dict[str, Table]:
        twins_writer = writer.through(twin)
        for name in contents.relations("table"):
            twins_writer.write(name)
        return {} if twin.is_large else _statistics(twin)

    session.keep(*KEEPABLE)
    with session.alongside(write_tables, keeps=not session.is_large) as pending:
        _write_views(writer)
        statistics = _statistics(session) if session.is_large else {}
        statistics |= pending()
    for name, table in statistics.items():
        session.connection.register(name, table.to_arrow())
        writer.write(name)
    return {
        "generator": GENERATOR,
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
            "select run_id, run_name, simulations, source_xxh128, source_sha256 "
            "from runs order by run_name"
        ).records(),
        "start_with": list(contents.START_WITH),
        "row_counts": dict(sorted(writer.row_counts.items())),
        "relations": guide.relations(session, writer.types, statistics),
        "files": {
            path.relative_to(draft).as_posix(): file_sha256(path)
            for path in sorted(draft.rglob("*.parquet"))
        },
    }


def _write_views(writer: Writer) -> None:
    writer.write_in_batches(list(contents.PER_SIMULATION))
    for name in contents.relations("view"):
        if name not in contents.PER_SIMULATION:
            writer.write(name)


def _statistics(session: Session) -> dict[str, Table]:
    return {f"stats_{name}": build_table(session, name) for name in contents.STATISTICS}
