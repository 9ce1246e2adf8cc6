"""What an ingest reports."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from gd_sql.errors import InputError

Status = Literal["added", "replaced", "refreshed", "unchanged", "moved", "copy"]


@dataclass(frozen=True)
class IngestedRun:
    """What became of one run of one file. `refreshed` means that a newer reader read it again."""

    path: Path
    status: Status
    run_id: str
    run_name: str
    simulations: int
    simulations_before: int | None = None


@dataclass
class IngestReport:
    """`refreshed` lists the stored runs that were not named, and that a newer reader read again."""

    runs: list[IngestedRun] = field(default_factory=list)
    skipped: list[InputError] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    refreshed: list[IngestedRun] = field(default_factory=list)
