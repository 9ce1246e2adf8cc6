"""What an ingest reports."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from gd_sql.errors import InputError

Status = Literal["added", "replaced", "unchanged", "moved", "copy"]


@dataclass(frozen=True)
class IngestedRun:
    """What became of one file. A `copy` holds nothing that its run in the warehouse lacks."""

    path: Path
    status: Status
    run_id: str
    run_name: str
    simulations: int
    simulations_before: int | None = None


@dataclass
class IngestReport:
    runs: list[IngestedRun] = field(default_factory=list)
    skipped: list[InputError] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
