"""Runs saved as a directory: an index beside a folder with one file for each simulation."""

import os
from pathlib import Path
from typing import NamedTuple

from gd_sql.errors import InputError
from gd_sql.ingest.formats import FORMATS
from gd_sql.ingest.formats.model import Header
from gd_sql.ingest.limits import Foreign, Unreadable
from gd_sql.ingest.reading.document import Layout
from gd_sql.ingest.reading.names import may_hold_results, stem
from gd_sql.ingest.reading.stretch import Stretch

USUAL_INDEX = "results"
_FOLDERS = {f.envelope.folder for f in FORMATS.values() if f.envelope and f.envelope.folder}


class _Index(NamedTuple):
    folder: Path
    listed: list[str]
    fault: str | None = None


def missing_simulations(ids: list[str]) -> str:
    return (
        f"its index lists {len(ids)} simulation(s) that the disk lacks, "
        f"such as simulations/{ids[0]}.json"
    )


class Directories:
    """Finds the indexes in a folder, once."""

    def __init__(self, encoding: str | None) -> None:
        self._encoding = encoding
        self._found: dict[Path, dict[str, _Index]] = {}

    def folder_names_in(self, parent: Path) -> set[str]:
        return {index.folder.name for index in self._indexes(parent).values()}

    def folders_of(self, path: Path) -> list[Path]:
        index = self._indexes(path.parent).get(path.name)
        return [index.folder.resolve()] if index else []

    def members_of(self, path: Path) -> tuple[str, ...] | None:
        """The simulations' files in the index's order, or None if the file is no index."""
        indexes = self._indexes(path.parent)
        if not (index := indexes.get(path.name)):
            return None
        if index.fault:
            raise InputError(path, index.fault)
        try:
            on_disk = {stem(name): name for name in _names_in(index.folder)}
        except OSError as error:
            raise InputError(index.folder, error.strerror or "cannot be read") from None
        if missing := [name for name in index.listed if name not in on_disk]:
            raise InputError(path, missing_simulations(missing))
        names = dict.fromkeys(index.listed)
        # A killed run may have saved simulations that no index lists yet.
        if len(indexes) == 1 or stem(path.name) == USUAL_INDEX:
            listed = {name for each in indexes.values() if index.listed for name in each.listed}
            names |= dict.fromkeys(name for name in on_disk if name not in listed)
        prefix = f"{index.folder}{os.sep}"
        return tuple(prefix + on_disk[name] for name in names)

    def _indexes(self, parent: Path) -> dict[str, _Index]:
        if parent not in self._found:
            folders = [parent / name for name in _FOLDERS if os.path.isdir(parent / name)]  # noqa: PTH112
            try:
                names = _names_in(parent) if folders else []
            except OSError:
                names = []
            found = {name: self._index(parent / name, folders[0]) for name in names}
            self._found[parent] = {name: index for name, index in found.items() if index}
        return self._found[parent]

    def _index(self, path: Path, folder: Path) -> _Index | None:
        has_usual_name = stem(path.name) == USUAL_INDEX
        try:
            if Stretch(str(path), self._encoding).recognise().layout is not Layout.HEADER_ONLY:
                return None
            headers = Stretch(str(path), self._encoding).read()
            listed = [name for each in headers if isinstance(each, Header) for name in each.index]
        except Foreign:
            return None
        except Unreadable as fault:
            return _Index(folder, [], fault.cause) if has_usual_name else None
        # Under another name, a file that lists nothing is an empty run, unless it stands alone.
        if listed or has_usual_name or self._is_only_index(path, folder):
            return _Index(folder, listed)
        return None

    def _is_only_index(self, path: Path, folder: Path) -> bool:
        try:
            first = _names_in(folder)[:1]
            return _names_in(path.parent) == [path.name] and any(
                Stretch(str(folder / name), self._encoding).recognise().layout is Layout.RECORD
                for name in first
            )
        except (OSError, Unreadable):
            return False


def _names_in(folder: Path) -> list[str]:
    with os.scandir(folder) as entries:
        return sorted(e.name for e in entries if may_hold_results(e.name) and not e.is_dir())
