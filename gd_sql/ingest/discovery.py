"""From the paths that a user names to the files that may hold runs."""

import glob
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from gd_sql.errors import InputError
from gd_sql.ingest.directories import Directories
from gd_sql.ingest.formats import FORMATS
from gd_sql.ingest.limits import Unreadable
from gd_sql.ingest.reading.names import SUFFIXES, may_hold_results
from gd_sql.ingest.reading.stretch import Stretch
from gd_sql.ingest.sources import Source

_PASSED_OVER = {name for each in FORMATS.values() for name in each.passes_over}


def discover(
    paths: Iterable[str | os.PathLike[str]], encoding: str | None
) -> tuple[list[Source], list[InputError]]:
    """The sources, measured, in the order given and each once; and the paths that lead to none."""
    errors: list[InputError] = []
    directories = Directories(encoding)
    files: dict[Path, bool] = {}
    for given in (os.fspath(each) for each in paths):
        path = Path(os.path.expanduser(given))  # noqa: PTH111 - leaves an unknown ~name alone
        if not given.strip() or "\0" in given:
            errors.append(InputError(repr(given), "that is no path. The current folder is ."))
        elif os.path.isfile(path):  # noqa: PTH113 - a glob is no valid name on Windows
            files[_located(path)] = True
        else:
            # Windows shells pass globs on unexpanded.
            matches = [path] if os.path.isdir(path) else _expand(path)  # noqa: PTH112
            found = [file for match in matches for file in _files(match, directories, errors)]
            if not found:
                lacks = f"holds no {', '.join(SUFFIXES)} file, gzipped or not"
                errors.append(InputError(given, lacks if matches else "no such file or folder"))
            for file in found:
                files.setdefault(file, False)

    # Even if an index is broken, its simulations must not go in as runs of one.
    claimed = {folder for path in files for folder in directories.folders_of(path)}
    sources = []
    for path, is_named in files.items():
        if not claimed or path.parent not in claimed:
            try:
                source = Source(path, is_named, directories.members_of(path), encoding)
                source.measure()
                sources.append(source)
            except InputError as error:
                errors.append(error)
    return sources, errors


def holds_results(path: Path) -> bool:
    try:
        Stretch(str(path)).recognise()
    except Unreadable:
        return False
    return True


def _located(file: Path) -> Path:
    """The absolute path. A link keeps its own name, which tells the format and finds the folder."""
    return file.parent.resolve() / file.name


def _expand(pattern: Path) -> list[Path]:
    """Expand a glob. The folders that exist as written are taken literally, brackets and all."""
    root = next(parent for parent in (*pattern.parents, Path()) if os.path.isdir(parent))  # noqa: PTH112
    rest = pattern.relative_to(root)
    unwanted = _PASSED_OVER.difference(rest.parts)
    matches = map(Path, glob.glob(str(rest), root_dir=root, recursive=True))  # noqa: PTH207
    return sorted(root / match for match in matches if unwanted.isdisjoint(match.parts))


def _files(top: Path, directories: Directories, errors: list[InputError]) -> Iterator[Path]:
    if top.is_file():
        yield from [_located(top)] if may_hold_results(top.name) else []
        return
    visited: set[Path] = set()

    def report(error: OSError) -> None:
        errors.append(InputError(error.filename, error.strerror or "cannot be read"))

    for folder, subfolders, names in os.walk(top, onerror=report, followlinks=True):
        real = Path(folder).resolve()
        if real in visited:
            subfolders.clear()
            continue
        visited.add(real)
        unwanted = _PASSED_OVER | directories.folder_names_in(real) if subfolders else set()
        subfolders[:] = sorted(n for n in subfolders if not n.startswith(".") and n not in unwanted)
        yield from (real / name for name in sorted(names) if may_hold_results(name))
