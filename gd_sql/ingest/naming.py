"""Names and experiment labels for runs, made from their paths."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from gd_sql.ingest.assembling import StagedRun
from gd_sql.ingest.directories import USUAL_INDEX
from gd_sql.ingest.reading.names import stem

Place = tuple[str, ...]
"""A run's own name, and then its folders from the nearest outward."""


def name_runs(runs: list[StagedRun], neighbours: Iterable[Path], taken: Iterable[str]) -> list[str]:
    """Each run's name, with the folders that tell it from the other runs of that name."""
    used = set(taken)
    namesakes: defaultdict[str, set[Place]] = defaultdict(set)
    for place in map(_place, (*neighbours, *(run.path for run in runs))):
        namesakes[place[0]].add(place)
    depths = {name: _telling_depths(places) for name, places in namesakes.items()}
    names = []
    for run in runs:
        place = _place(run.path)
        folders = [place[depth] for depth in reversed(depths[place[0]]) if depth < len(place)]
        name = "/".join([*folders, "-".join([place[0], *(run.distinction or ())])])
        # An experiment may have the name, or another run of the same folder.
        with_folder = [f"{place[1]}/{name}"] if place[1:] and not folders else []
        choices = (name, *with_folder)
        names.append(
            next((each for each in choices if each not in used), None)
            or next(f"{name}~{n}" for n in count(2) if f"{name}~{n}" not in used)
        )
        used.add(names[-1])
    return names


def experiment_label(template: str, agent_model: str | None, folder: Path) -> str | None:
    """None if the template asks for a model and the run states none."""
    if "{model}" in template and not agent_model:
        return None
    pieces = (piece.replace("{model}", agent_model or "") for piece in template.split("{folder}"))
    return (folder.name or str(folder)).join(pieces)


def _place(path: Path) -> Place:
    place = (stem(path.name), *reversed(path.parts[1:-1]))
    # tau2 v1 calls every run results.json, so the folder is what names it.
    return (stem(place[1]), *place[2:]) if place[0] == USUAL_INDEX and place[1:] else place


def _telling_depths(places: set[Place]) -> list[int]:
    """Going outward until all can be told apart, the depths at which they differ."""
    depths: list[int] = []
    for depth in range(1, max(map(len, places))):
        if len({place[:depth] for place in places}) == len(places):
            break
        if len({place[depth : depth + 1] for place in places}) > 1:
            depths.append(depth)
    return depths
