"""Which files need reading, going by what the warehouse remembers of them."""

import os
from collections import defaultdict
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from gd_sql.ingest.discovery import discover
from gd_sql.ingest.formats import READER_VERSION
from gd_sql.ingest.outcomes import IngestedRun
from gd_sql.ingest.sources import Source
from gd_sql.store import database


class _Sighting(NamedTuple):
    """A file as it was when a run was found in it. `place` is its folder, if that is the run's."""

    path: str
    place: str
    stamp: str
    encoding: str | None
    home: str
    is_stale: bool
    run_id: str
    run_name: str
    simulations: int


@dataclass
class Agenda:
    """`unasked` are among `to_read` only because an older reader read them."""

    to_read: list[Source] = field(default_factory=list)
    unasked: set[Source] = field(default_factory=set)
    settled: list[IngestedRun] = field(default_factory=list)
    homes: set[str] = field(default_factory=set)
    # The files that make a stored run together with others of their folder.
    joined: set[str] = field(default_factory=set)


def make_agenda(
    file: database.WarehouseFile, sources: list[Source], *, recalls_encodings: bool
) -> Agenda:
    """With `recalls_encodings`, a file that has not changed keeps the encoding it was read in."""
    if not database.exists(file.path):
        return Agenda(sources)
    connection = file.for_reading()
    rows = connection.execute(
        "select path, coalesce(folder, path), stamp, encoding, source_path, "
        f"coalesce(reader_version, 0) < {READER_VERSION:d}, run_id, run_name, simulations "
        "from run_sources inner join runs using (run_id) order by first_key, path"
    ).fetchall()
    homes = {path for (path,) in connection.execute("select source_path from runs").fetchall()}
    by_path, by_place, own_files = defaultdict(list), defaultdict(list), defaultdict(list)
    for seen in map(_Sighting._make, rows):
        by_path[seen.path].append(seen)
        by_place[seen.place].append(seen)
        if seen.place == seen.home:
            own_files[seen.run_id].append(seen.path)

    given = {str(source.path): source for source in sources}
    for path, source in given.items():
        if recalls_encodings and _has_stamp(source, by_path[path]):
            source.encoding = by_path[path][0].encoding
    changed = {path for path, source in given.items() if not _is_as_seen(source, by_path[path])}
    # A folder that is one run is read whole if any file of it is new, changed or missing.
    touched = {os.path.dirname(path) for path in changed}  # noqa: PTH120
    for folder in {os.path.dirname(path) for path in given} & by_place.keys():  # noqa: PTH120
        members = [seen for seen in by_place[folder] if seen.place != seen.path]
        if folder in touched or not all(os.path.exists(seen.path) for seen in members):  # noqa: PTH110
            given |= {str(s.path): s for s in _found_again(members, given)}
            changed |= {seen.path for seen in members}
    # A copy may stop being one when its original changes or goes.
    for path in given.keys() - changed:
        for seen in by_path[path]:
            files = own_files[seen.run_id]
            if seen.place != seen.home and (
                not changed.isdisjoint(files) or not any(map(os.path.exists, files))
            ):
                changed.add(path)

    agenda = Agenda([source for path, source in given.items() if path in changed], homes=homes)
    agenda.joined = {path for path, place, *_ in rows if path != place}
    agenda.settled = list(
        dict.fromkeys(_as_before(seen) for p in given if p not in changed for seen in by_path[p])
    )
    stale = [s for each in by_path.values() for s in each if s.is_stale and s.place == s.home]
    unasked = [s for s in _found_again(stale, given) if _has_stamp(s, by_path[str(s.path)])]
    agenda.unasked = set(unasked)
    # A run's own file goes first, so that other files are compared with its latest state.
    agenda.to_read = sorted(
        [*unasked, *agenda.to_read],
        key=lambda source: homes.isdisjoint((str(source.path), str(source.path.parent))),
    )
    return agenda


def _has_stamp(source: Source, sightings: list[_Sighting]) -> bool:
    return bool(sightings) and all(seen.stamp == source.stamp for seen in sightings)


def _is_as_seen(source: Source, sightings: list[_Sighting]) -> bool:
    return _has_stamp(source, sightings) and all(
        seen.encoding == source.encoding and not seen.is_stale for seen in sightings
    )


def _found_again(sightings: list[_Sighting], given: dict[str, Source]) -> list[Source]:
    """The files among these that were not given this time, and are still there."""
    wanted = {seen.path: seen.encoding for seen in sightings if seen.path not in given}
    return [
        replace(source, is_named=False)
        for path, encoding in wanted.items()
        if os.path.isfile(path)  # noqa: PTH113
        for source in discover([path], encoding)[0]
    ]


def _as_before(seen: _Sighting) -> IngestedRun:
    is_own = seen.place == seen.home
    run = (seen.run_id, seen.run_name, seen.simulations)
    return IngestedRun(Path(seen.place), "unchanged" if is_own else "copy", *run)
