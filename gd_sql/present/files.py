"""Writing a file that the user asked for."""

import os
from pathlib import Path

from gd_sql.errors import GdSqlError

_DUCKDB_MAGIC = b"DUCK"


def write_file(path: Path, content: bytes) -> None:
    """Replace the file in one step, so that a failure leaves the last one whole."""
    draft = path.parent / f".{path.name}.{os.getpid()}.part"
    try:
        if path.exists() and not path.is_file():  # A device or a pipe, or else an error.
            path.write_bytes(content)
            return
        if path.exists() and (holds := _precious_content(path)):
            raise GdSqlError(f"{path} holds {holds}. Write to another file.")
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_bytes(content)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GdSqlError(f"Cannot write {path}: {error.strerror}.") from None


def _precious_content(path: Path) -> str | None:
    from gd_sql.ingest.discovery import holds_results

    with path.open("rb") as file:
        if file.read(12).endswith(_DUCKDB_MAGIC):
            return "a database"
    return "benchmark results" if holds_results(path) else None
