"""Names that tell runs apart."""

from collections import Counter
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from gd_sql.ingest.formats.discovery import stem

_MAX_PARTS = 4


def name_runs(paths: list[Path], taken: Iterable[str]) -> list[str]:
    """For each path, the shortest ending of it that no other run has."""
    used = set(taken)
    choices = [_endings(path) for path in paths]
    wanted = Counter(name for endings in choices for name in set(endings))
    names = []
    for endings in choices:
        # A taken name's folder cannot be added to it, so it is added to the newcomer.
        name = next((n for n in endings if wanted[n] == 1 and n not in used), None)
        if name is None:
            numbered = (
                f"{endings[0]}~{number}" if number > 1 else endings[0] for number in count(1)
            )
            name = next(n for n in numbered if n not in used)
        used.add(name)
        names.append(name)
    return names


def _endings(path: Path) -> list[str]:
    parts = [*path.parts[1:-1], stem(path)]
    # tau2 v1 calls every run results.json, so the folder is what names it.
    if parts[-1] == "results" and len(parts) > 1:
        parts[-2:] = [stem(path.parent)]
    return ["/".join(parts[-length:]) for length in range(1, min(len(parts), _MAX_PARTS) + 1)]
