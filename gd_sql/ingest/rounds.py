"""Grouping the staged runs into transactions. Reading goes on while each is loaded."""

from collections.abc import Iterator
from pathlib import Path

from gd_sql.errors import InputError, NotARunError
from gd_sql.ingest.agenda import Agenda
from gd_sql.ingest.assembling import StagedRun, joined_by_folder
from gd_sql.ingest.outcomes import IngestReport
from gd_sql.ingest.staging import Stager

# Sources share a transaction up to these sizes, since a commit costs more than a small run.
_ROUND_BYTES = 2**30
_ROUND_SOURCES = 2000


def rounds(stager: Stager, agenda: Agenda, report: IngestReport) -> Iterator[list[StagedRun]]:
    """The runs to load in each transaction. What holds no run goes to the report."""
    last_in_folder = {source.path.parent: source for source in agenda.to_read}
    staged: list[StagedRun] = []
    open_folders: set[Path] = set()
    spoiled: set[Path] = set()
    size = 0

    def joined() -> list[StagedRun]:
        return [run for run in joined_by_folder(staged) if run.path not in spoiled]

    for source in agenda.to_read:
        found = stager.stage(source)
        if isinstance(found, InputError):
            if source not in agenda.unasked:
                is_skipped = isinstance(found, NotARunError) and not source.is_named
                (report.skipped if is_skipped else report.errors).append(found)
            if str(source.path) in agenda.joined:  # The rest of its folder is not a whole run.
                spoiled.add(source.path.parent)
            found = []
        for run in found:
            # A file that an older reader stored as a run of its own stays one.
            run.joins_folder &= str(run.path) not in agenda.homes
            open_folders |= {run.path.parent} if run.joins_folder else set()
        if open_folders and last_in_folder[source.path.parent] is source:
            open_folders.discard(source.path.parent)
        staged += found
        size += sum(source.sizes)
        if staged and not open_folders and (size >= _ROUND_BYTES or len(staged) >= _ROUND_SOURCES):
            yield joined()
            stager.discard_batches()
            staged, size = [], 0
    if last := joined():
        yield last
