"""From the paths that a user names to the runs that they hold."""

import glob
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import xxhash

from gd_sql.errors import InputError
from gd_sql.ingest.formats.document import Document, Layout
from gd_sql.ingest.formats.files import open_json
from gd_sql.ingest.formats.json_stream import JsonStream
from gd_sql.ingest.formats.limits import Foreign, Unreadable

_SUFFIXES = (".json", ".json.gz")
_INDEX_NAMES = ("results.json", "results.json.gz")


@dataclass(frozen=True)
class Source:
    """A file that may hold a run. In the directory format it has `members`, one per simulation."""

    path: Path
    is_named: bool
    members: tuple[Path, ...] | None = None

    def measure(self) -> tuple[list[int], str]:
        """Each file's size, and a stamp that changes whenever a file does."""
        if any("\ud800" <= character <= "\udfff" for character in str(self.path)):
            raise InputError(self.path, "its path is not valid Unicode. Rename it")
        try:
            stats = [path.stat() for path in (self.path, *(self.members or ()))]
        except OSError as error:
            raise InputError(error.filename, error.strerror or "cannot be read") from None
        changes = [(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]
        return [stat.st_size for stat in stats], xxhash.xxh3_128_hexdigest(repr(changes).encode())


def stem(path: Path) -> str:
    """The file's name without .json and .gz."""
    name = path.name
    for suffix in (".gz", ".json"):
        if name.lower().endswith(suffix):
            name = name[: -len(suffix)]
    return name or path.name


def discover(paths: Iterable[str | os.PathLike[str]]) -> tuple[list[Source], list[InputError]]:
    """The sources in the order given, each once, and the paths that lead to none."""
    errors: list[InputError] = []
    files: dict[Path, bool] = {}
    for given in (os.fspath(path) for path in paths):
        path = Path(os.path.expanduser(given))  # noqa: PTH111 - leaves an unknown ~name alone
        if os.path.isfile(path):  # noqa: PTH113 - a glob is no valid name on Windows
            files[_located(path)] = True
            continue
        # Windows shells pass globs on unexpanded.
        matches = [path] if os.path.isdir(path) else _expand(path)  # noqa: PTH112
        found = [file for match in matches for file in _json_files(match, errors)]
        if not found:
            cause = "holds no .json or .json.gz file" if matches else "no such file or folder"
            errors.append(InputError(given, cause))
        for file in found:
            files.setdefault(file, False)

    sources: list[Source] = []
    claimed: set[Path] = set()
    for path, is_named in files.items():
        if path.name not in _INDEX_NAMES or not (folder := path.with_name("simulations")).is_dir():
            sources.append(Source(path, is_named))
            continue
        try:
            members = _members(path, folder)
            sources.append(Source(path, is_named, members))
        except (Unreadable, OSError) as error:
            errors.append(InputError(path, getattr(error, "cause", None) or str(error)))
            members = ()
        # Even if the index is broken, its simulations must not go in as runs of one.
        if members is not None:
            claimed.add(folder.resolve())
    return [source for source in sources if source.path.parent not in claimed], errors


def holds_results(path: Path) -> bool:
    try:
        with open_json(path) as file:
            Document(JsonStream(file, stop=0))
    except Unreadable:
        return False
    return True


def missing_simulations(ids: list[str]) -> Unreadable:
    return Unreadable(
        f"simulation_index lists {len(ids)} simulation(s) that the disk lacks, "
        f"such as simulations/{ids[0]}.json"
    )


def _located(file: Path) -> Path:
    """The absolute path. A link keeps its own name, which tells the format and finds the folder."""
    return file.parent.resolve() / file.name


def _expand(pattern: Path) -> list[Path]:
    """Expand a glob. The folders that exist as written are taken literally, brackets and all."""
    root = next(parent for parent in (*pattern.parents, Path()) if os.path.isdir(parent))  # noqa: PTH112
    rest = str(pattern.relative_to(root))
    return sorted(root / match for match in glob.glob(rest, root_dir=root, recursive=True))  # noqa: PTH207


def _is_json(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES) and not name.startswith(".")


def _json_files(top: Path, errors: list[InputError]) -> Iterator[Path]:
    if top.is_file():
        yield from [_located(top)] if _is_json(top.name) else []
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
        subfolders[:] = sorted(name for name in subfolders if not name.startswith("."))
        yield from (real / name for name in sorted(names) if _is_json(name))


def _members(index_path: Path, folder: Path) -> tuple[Path, ...] | None:
    """The simulation files in the index's order, or None if the file is no directory's index."""
    try:
        with open_json(index_path) as file:
            document = Document(JsonStream(file))
            if document.layout is not Layout.HEADER_ONLY:
                return None
            list(document.simulations())
    except Foreign:
        return None
    paths = (folder / name for name in sorted(os.listdir(folder)) if _is_json(name))  # noqa: PTH208
    on_disk = {stem(path): path for path in paths}
    listed = document.header.index
    if missing := [name for name in listed if name not in on_disk]:
        raise missing_simulations(missing)
    # A killed run may have saved simulations that its index does not list yet.
    return tuple(on_disk[name] for name in dict.fromkeys([*listed, *on_disk]))
