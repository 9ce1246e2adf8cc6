"""Large inputs, made by repeating real simulations, or synthetic ones where there is no corpus."""

import gzip
import json
import os
import shutil
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any

from gd_sql.cli.synthetic import write_run

Json = dict[str, Any]

CORPUS = Path(os.environ.get("GD_SQL_CORPUS", Path(__file__).parents[2] / "shared" / "corpus"))
_ID = "@id@"
_TRIAL = -987654321


class Pool:
    """The simulations of some runs of one domain, to be repeated under new ids and trials."""

    def __init__(self, folder: Path, pattern: str = "airline_*", indent: int | None = 2) -> None:
        paths = sorted(CORPUS.glob(f"runs/{pattern}.json"))
        if not paths:
            paths = [folder / "pool.json"]
            write_run(paths[0], tasks=50, trials=4)
        documents = [json.loads(path.read_bytes()) for path in paths]
        self._header = max(documents, key=lambda document: len(document["tasks"]))
        self.tasks: list[Json] = self._header["tasks"]
        tasks = {task["id"] for task in self.tasks}
        self._indent = indent
        self.simulations = [s for d in documents for s in d["simulations"] if s["task_id"] in tasks]
        self._texts: list[str] = []

    def edited(self, edit: Callable[[Json], None]) -> "Pool":
        for simulation in self.simulations:
            edit(simulation)
        return self

    def texts(self, count: int, label: str) -> Iterator[tuple[str, str, str]]:
        """The id, task and JSON of each simulation, indented as tau2 indents it in a list."""
        self._texts = self._texts or [
            json.dumps({**s, "id": _ID, "trial": _TRIAL}, indent=self._indent).replace(
                "\n", "\n    "
            )
            for s in self.simulations
        ]
        trials: dict[str, int] = {}
        pairs = islice(cycle(zip(self.simulations, self._texts, strict=True)), count)
        for number, (simulation, text) in enumerate(pairs):
            task, name = simulation["task_id"], f"{label}-{number:07}"
            trials[task] = trials.get(task, -1) + 1
            yield name, task, text.replace(_ID, name).replace(str(_TRIAL), str(trials[task]), 1)

    def _opening(self, tasks: set[str] | None = None, **members: object) -> str:
        header = {key: self._header[key] for key in ("timestamp", "info")}
        header["tasks"] = [t for t in self.tasks if tasks is None or t["id"] in tasks]
        return json.dumps(header | members, indent=self._indent)

    def one_file(self, path: Path, count: int) -> Path:
        with path.open("w", encoding="utf-8") as file:
            file.write(self._opening()[:-1] + ', "simulations": [')
            for number, (_, _, text) in enumerate(self.texts(count, path.stem)):
                file.writelines((",\n    " if number else "", text))
            file.write("]}")
        return path

    def lines(self, path: Path, count: int) -> Path:
        """Needs a pool that does not indent."""
        with path.open("w", encoding="utf-8") as file:
            file.writelines(f"{text}\n" for _, _, text in self.texts(count, path.stem))
        return path

    def many_files(self, folder: Path, count: int, each: int) -> Path:
        folder.mkdir()
        texts = self.texts(count, folder.name)
        while group := list(islice(texts, each)):
            opening = self._opening({task for _, task, _ in group})[:-1]
            body = ",".join(text for _, _, text in group)
            (folder / f"{group[0][0]}.json").write_text(f'{opening}, "simulations": [{body}]}}')
        return folder

    def directory(self, folder: Path, count: int) -> Path:
        (folder / "simulations").mkdir(parents=True)
        index = []
        for name, _, text in self.texts(count, folder.name):
            (folder / "simulations" / f"{name}.json").write_text(text)
            index.append({"id": name})
        (folder / "results.json").write_text(self._opening(simulation_index=index))
        return folder


def gzipped(path: Path) -> Path:
    packed = path.with_suffix(".json.gz")
    with path.open("rb") as source, gzip.open(packed, "wb", 4) as target:
        shutil.copyfileobj(source, target)
    return packed


def add_raw_data(simulation: Json) -> None:
    """Token log-probabilities, as reinforcement-learning rollouts keep them."""
    tokens = [{"token": f"t{n}", "logprob": -n / 97} for n in range(300)]
    for message in simulation["messages"]:
        if message["role"] == "assistant":
            message["raw_data"] = {"choices": [{"logprobs": {"content": tokens}}]}


def make_distinct(simulation: Json) -> None:
    """Gives every copy its own arguments, so that repeating simulations saves no comparison."""
    checks = simulation["reward_info"].get("action_checks") or ()
    calls = (call for message in simulation["messages"] for call in message.get("tool_calls") or ())
    for action in (*calls, *(check["action"] for check in checks)):
        action["arguments"]["copy"] = _ID


def add_loop(times: int) -> Callable[[Json], None]:
    def edit(simulation: Json) -> None:
        call = {"name": "cancel_reservation", "arguments": {"reservation_id": "LOOP"}}
        step = [{"role": "assistant", "tool_calls": [call]}, {"role": "tool", "content": "Error"}]
        simulation["messages"] += step * times

    return edit


def add_gold_writes(count: int) -> Callable[[Json], None]:
    """As many calls as gold writes of one tool, of which every other one is wrong."""

    def action(number: int) -> Json:
        return {"name": "cancel_reservation", "arguments": {"reservation_id": f"R{number}"}}

    def edit(simulation: Json) -> None:
        checks = [{"action": action(n), "action_match": n % 2 == 0} for n in range(count)]
        simulation["reward_info"] |= {"reward": 0.0, "action_checks": checks}
        for n in range(count):
            made = {"role": "assistant", "tool_calls": [action(-n if n % 2 else n)]}
            simulation["messages"] += [made, {"role": "tool", "content": "Cancelled."}]

    return edit


def size_mb(path: Path) -> float:
    return sum(f.stat().st_size for f in (path.rglob("*.*") if path.is_dir() else [path])) / 1e6
