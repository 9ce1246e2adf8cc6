"""Replacing the last export in one step, and nothing of the user's."""

import json
import shutil
from pathlib import Path

from gd_sql.errors import GdSqlError
from gd_sql.ingest.digests import file_sha256

MANIFEST = "manifest.json"
GENERATOR = "gd-sql"


def previous_files(out: Path) -> set[str]:
    """The files that the last export wrote, and that nobody has changed since."""
    if not (out / MANIFEST).exists():
        return set()
    try:
        manifest = json.loads((out / MANIFEST).read_bytes())
        if manifest["generator"] == GENERATOR:
            written = manifest["files"] | manifest.get("readme", {})
            return {MANIFEST} | {
                name
                for name, digest in written.items()
                if (out / name).resolve().is_relative_to(out.resolve())
                and (out / name).is_file()
                and file_sha256(out / name) == digest
            }
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise _in_the_way(out / MANIFEST)


def _in_the_way(path: Path) -> GdSqlError:
    return GdSqlError(
        f"{path} was not written by gd-sql's last export, or has been changed since. "
        "Move it, or export to another folder."
    )


def put_in_place(draft: Path, out: Path, names: list[str], previous: set[str]) -> None:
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
