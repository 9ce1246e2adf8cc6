"""Loading records that are Python objects into a warehouse in memory, with no file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from duckdb import DuckDBPyConnection

from gd_sql.errors import InputError
from gd_sql.ingest.assembling import StagedRun, explained, runs_in
from gd_sql.ingest.formats.interface import Format
from gd_sql.ingest.formats.model import Entry, Header, Task
from gd_sql.ingest.formats.values import convert
from gd_sql.ingest.limits import Unreadable
from gd_sql.ingest.loading import write_runs
from gd_sql.ingest.parts import gc_paused
from gd_sql.ingest.reading.document import Layout, Shape, converted
from gd_sql.ingest.reading.recognising import envelope_format, foreign, record_format
from gd_sql.ingest.recording import new_labels
from gd_sql.ingest.rows.collecting import Collector
from gd_sql.ingest.rows.harvest import Harvest
from gd_sql.store.definitions import definitions
from gd_sql.store.runs import RUN_TABLES, SIMULATION_TABLES

Convert = Callable[[Any, Any], Any]

_NAME = "conversations"


def load_objects(
    connection: DuckDBPyConnection, conversations: Any, tasks: Any = None
) -> list[int]:
    """Replace every run in `connection` by these. Returns their simulation keys, in their order.

    `conversations` is what json.load gives for any file that is read, or a list of such things.
    `tasks` are tau2 tasks, for the simulations that carry no gold.
    """
    items = _listed(conversations)
    given_tasks = [] if tasks is None else _listed(tasks)
    with gc_paused():
        try:
            runs = _staged(items, given_tasks, msgspec.convert)
        except (ValueError, TypeError, RecursionError):  # Such as NaN or half a surrogate pair.
            try:
                runs = _staged(items, given_tasks, convert)
            except TypeError as error:
                raise InputError(_NAME, f"a value is not JSON: {error}") from None

    # Making the tables anew frees their memory at once, which deleting rows does not.
    tables = (*SIMULATION_TABLES, *RUN_TABLES)
    connection.execute("".join(f"drop table {name};{definitions()[name].sql}" for name in tables))
    names = [f"{_NAME}-{n}" if len(runs) > 1 else _NAME for n in range(1, len(runs) + 1)]
    labels = [new_labels(name, name) | {"ingested_at": datetime.min} for name in names]
    write_runs(connection, dict(zip(runs, labels, strict=True)))
    staged_keys = [key for run in runs for key in run.content.column("staged_key")]
    return sorted(range(1, len(staged_keys) + 1), key=lambda key: staged_keys[key - 1])


def _listed(given: Any) -> list[Any]:
    """A Pydantic model, such as tau2's own, stands for its JSON."""
    if isinstance(given, Mapping) or hasattr(given, "model_dump"):
        given = [given]
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        raise InputError(_NAME, f"expected records, got {type(given).__name__}. Ingest reads files")
    return [item.model_dump(mode="json") if hasattr(item, "model_dump") else item for item in given]


def _staged(items: list[Any], tasks: list[Any], to_type: Convert) -> list[StagedRun]:
    """An envelope is a run of its own. Loose records make one for each format."""
    collector = Collector(0, None)
    harvests: dict[tuple[str, int | None], Harvest] = {}
    shared = Harvest()
    collector.collect(_given_tasks(tasks, to_type), shared)
    _raise_failure(shared, f"{_NAME}' tasks", 0)
    key: tuple[str, int | None]
    read: Iterator[Entry | Header]
    for number, item in enumerate(items):
        members = item if isinstance(item, Mapping) else {}
        if found := record_format(members):
            key, read = (found.name, None), _entries(found, [item], to_type)
        elif found := envelope_format(members):
            key, read = (found.name, number), _opened(found, item, to_type)
        else:
            raise explained(foreign(members), f"{_NAME}[{number}]", 0)
        collector.collect(read, harvest := harvests.setdefault(key, Harvest()))
        if harvest.failure:
            break
    batches = collector.finish()
    runs = []
    for (name, _), harvest in harvests.items():
        _raise_failure(harvest, _NAME, harvest.simulations)
        runs += runs_in([harvest, shared], Path(_NAME), name, batches)
    return runs


def _raise_failure(harvest: Harvest, name: str, before: int) -> None:
    if harvest.failure:
        raise explained(harvest.failure, name, before)


def _given_tasks(tasks: list[Any], to_type: Convert) -> Iterator[Header]:
    yield Header(tasks=to_type(tasks, list[Task]))


def _entries(found: Format, records: Sequence[Any], to_type: Convert) -> Iterator[Entry]:
    typed = ([to_type(record, found.record)] for record in records)
    return converted(typed, Shape(found.name, Layout.LIST))


def _opened(
    found: Format, document: Mapping[str, Any], to_type: Convert
) -> Iterator[Entry | Header]:
    assert found.envelope
    members = dict(document)
    records = members.pop(found.envelope.key, None) or []
    if not isinstance(records, list | tuple):
        raise Unreadable(f"`{found.envelope.key}` is not a list")
    yield found.envelope.convert(to_type(members, found.envelope.header))
    yield from _entries(found, records, to_type)
