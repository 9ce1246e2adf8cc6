"""Random histories of files, and what must hold of the warehouse after each step.

The histories share no conversation, so they are all played side by side in one warehouse.
GD_SQL_SEED plays others, and GD_SQL_STEPS longer ones.
"""

import gzip
import json
import os
import random
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path
from typing import NamedTuple

from builders import run, say, simulation

HISTORIES = 200
STEPS = int(os.environ.get("GD_SQL_STEPS", 5))


class Content(NamedTuple):
    """What a file or a run holds. With no header, the launch is None."""

    launch: tuple[str, str] | None  # The timestamp and the model.
    grades: frozenset[tuple[str, float]]  # Each conversation, with its reward.

    @property
    def conversations(self):
        return {name for name, _ in self.grades}

    @property
    def identity(self):
        """What makes two runs the same: their grades and, if they state one, their model."""
        return self.launch and self.launch[1], self.grades


class Run(NamedTuple):
    name: str
    label: str
    path: Path
    content: Content


class History:
    """A folder of results files, and the things that people do to them."""

    def __init__(self, folder, rng):
        self.folder, self.rng, self.numbers, self.files = folder, rng, count(), {}
        self.has_ids, self.has_header = rng.random() < 0.6, rng.random() < 0.7
        folder.mkdir()
        self.write(self.new_path(), self.new_launch())

    def step(self):
        """Change some files, and return those to ingest."""
        for _ in range(self.rng.randint(1, 3)):
            path = self.rng.choice(list(self.files))
            self.rng.choice(self.CHANGES)(self, path, self.files[path])
        return self.rng.sample(list(self.files), self.rng.randint(1, len(self.files)))

    def grow(self, path, content):
        self.write(path, content._replace(grades=content.grades | self.new_grades(1)))

    def shrink(self, path, content):
        if len(content.grades) > 1:
            self.write(path, content._replace(grades=content.grades - {self.one_of(content)}))

    def regrade(self, path, content):
        name, reward = self.one_of(content)
        grades = content.grades ^ {(name, reward), (name, 1 - reward)}
        self.write(path, content._replace(grades=grades))

    def copy(self, path, content):
        self.write(self.new_path(), content)

    def move(self, path, content):
        self.copy(path, content)
        self.delete(path, content)

    def swap(self, path, content):
        other = self.rng.choice(list(self.files))
        self.write(path, self.files[other])
        self.write(other, content)

    def compress(self, path, content):
        if path.suffix != ".gz":
            self.write(path.with_name(f"{path.name}.gz"), content)
            self.delete(path, content)

    def delete(self, path, content):
        if len(self.files) > 1:
            path.unlink()
            del self.files[path]

    def merge(self, path, content):
        other = self.rng.choice(list(self.files.values()))
        grades = frozenset((dict(other.grades) | dict(content.grades)).items())
        self.write(self.rng.choice([path, self.new_path()]), content._replace(grades=grades))

    def launch_again(self, path, content):
        self.write(self.rng.choice([path, self.new_path()]), self.new_launch())

    CHANGES = (grow, shrink, regrade, copy, move, swap, compress, delete, merge, launch_again)

    def one_of(self, content):
        return self.rng.choice(sorted(content.grades))

    def new_path(self):
        # The letter shuffles the order in which files are met.
        return self.folder / f"{self.rng.choice('abc')}{next(self.numbers)}.json"

    def new_grades(self, size):
        names = [f"{self.folder.name}-{next(self.numbers)}" for _ in range(size)]
        return frozenset((name, self.rng.choice([0.0, 1.0])) for name in names)

    def new_launch(self):
        launch = (f"2026-01-0{self.rng.randint(1, 2)}", self.rng.choice(["m", "n"]))
        return Content(launch if self.has_header else None, self.new_grades(3))

    def write(self, path, content):
        document = [
            simulation(say("assistant", name), task=name, reward=reward, id=name)
            for name, reward in sorted(content.grades)
        ]
        if not self.has_ids:
            document = [{k: v for k, v in each.items() if k != "id"} for each in document]
        if content.launch:
            document = {**run(document, model=content.launch[1]), "timestamp": content.launch[0]}
        data = json.dumps(document).encode()
        path.write_bytes(gzip.compress(data) if path.suffix == ".gz" else data)
        self.files[path] = content


def stored_runs(lab):
    rows = lab.rows(
        "select run_id, run_name, experiment, source_path, created_at::date::varchar, agent_model, "
        "list(task_id), list(reward) from runs left join simulations using (run_id) group by all"
    )
    runs = {}
    for run_id, name, label, path, day, model, tasks, rewards in rows:
        assert len(tasks) == len(set(tasks)), f"{name} holds a conversation twice"
        content = Content(day and (day, model), frozenset(zip(tasks, rewards, strict=True)))
        runs[run_id] = Run(name, label, Path(path), content)
    return runs


def replaces(path, content, old):
    """Whether the file may replace a stored run, by rule 2 at the top of test_lifecycle.py."""
    if content.launch != old.content.launch:
        return False
    if path == old.path:
        return bool(content.launch) or content.conversations >= old.content.conversations
    return bool(content.launch) and not old.path.exists() and content.grades >= old.content.grades


def check_ingest(before, after, files, report, label):
    assert Counter(each.path for each in report.runs) == Counter(list(files))
    outcomes = defaultdict(list)
    for each in report.runs:
        assert after[each.run_id].content.identity == files[each.path].identity, each
        outcomes[each.run_id].append(each)
    held = Counter(each.content.identity for each in after.values())
    assert max(held.values()) == 1, "two runs are the same"

    for run_id, old in before.items():
        new = after[run_id]
        if run_id not in outcomes:
            assert new == old
            assert old.path not in files or not is_overdue(old, files, report, before)
            continue
        assert (new.name, new.label) == (old.name, label or old.label)
        assert new.path.exists()
        if new.content.grades != old.content.grades:
            assert new.content == files[new.path]
            assert replaces(new.path, new.content, old), (old, new)
    for run_id in after.keys() - before.keys():
        assert "added" in [each.status for each in outcomes[run_id]]
        assert after[run_id].label == (label or after[run_id].name)


def is_overdue(old, files, report, before):
    """Whether the file at a run's path became a new run, though it should have replaced it."""
    [outcome] = [each for each in report.runs if each.path == old.path]
    content = files[old.path]
    was_stored = any(each.content.identity == content.identity for each in before.values())
    return outcome.status == "added" and not was_stored and replaces(old.path, content, old)


def test_no_history_loses_a_conversation_a_grade_or_a_label(lab):
    rng = random.Random(int(os.environ.get("GD_SQL_SEED", 0)))
    histories = [History(lab.folder.resolve() / f"h{n}", rng) for n in range(HISTORIES)]
    runs, seen = {}, Counter()

    def ingest(paths, label=None):
        on_disk = {path: each for history in histories for path, each in history.files.items()}
        report = lab.ingest(paths, experiment=label, workers=1)
        after = stored_runs(lab)
        check_ingest(runs, after, {path: on_disk[path] for path in paths}, report, label)
        seen.update(each.status for each in report.runs)
        return after

    for step in range(STEPS):
        chosen = {None: [], f"label {step}": []}
        for history in histories:
            rng.choice(list(chosen.values())).extend(history.step())
        for label, paths in chosen.items():
            runs = ingest(paths, label)
        relabelled = rng.choice(sorted(runs, key=lambda run_id: runs[run_id].name))
        lab.rename(relabelled, f"renamed {step}", experiment="mine")
        runs[relabelled] = runs[relabelled]._replace(name=f"renamed {step}", label="mine")
    assert min(seen[status] for status in ("added", "replaced", "moved", "copy", "unchanged")) > 20

    everything = [path for history in histories for path in history.files]
    runs = ingest(everything)
    assert ingest(everything) == runs
    lab.rename("*", domain="retail")
    distinct = {
        (each.content.identity[0], name)
        for each in runs.values()
        for name in each.content.conversations
    }
    assert lab.one("select count(*) from pooled_scores", by="domain") == len(distinct)
