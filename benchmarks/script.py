"""What a user would write instead of gd-sql: parse with orjson, score in a loop, print the totals.

Usage: python benchmarks/script.py PATH

It imports nothing from gd-sql, stores nothing, and knows only tau2 and the default settings.
"""

import csv
import gc
import gzip
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from orjson import loads

Json = dict[str, Any]

WINDOW = 10
CATALOGUE = Path(__file__).parent.parent / "sql" / "seeds" / "tool_catalogue.csv"


def matches(call: Json, gold: Json) -> bool:
    if call["name"] != gold["name"]:
        return False
    keys = call["arguments"] if gold.get("compare_args") is None else gold["compare_args"]
    return all(call["arguments"].get(key, ...) == gold["arguments"].get(key, ...) for key in keys)


def simulations(path: Path) -> Iterator[tuple[Json, Json]]:
    tasks: Json = {}
    if path.suffix == ".jsonl":
        with path.open("rb") as lines:
            yield from ((loads(line), tasks) for line in lines)
        return
    for file in sorted(path.rglob("*.json")) if path.is_dir() else [path]:
        raw = file.read_bytes()
        document = loads(gzip.decompress(raw) if file.suffix == ".gz" else raw)
        tasks = {task["id"]: task for task in document.get("tasks", ())} or tasks
        for simulation in document.get("simulations", [document] if "messages" in document else ()):
            yield simulation, tasks


def score(path: Path) -> None:
    with CATALOGUE.open() as file:
        writes = {row["tool"] for row in csv.DictReader(file) if row["tool_type"] == "write"}
    totals: Counter[str] = Counter()
    gd_means = []
    for simulation, tasks in simulations(path):
        calls = [call for m in simulation["messages"] for call in m.get("tool_calls") or ()]
        checks = simulation["reward_info"].get("action_checks") or []
        totals["reproduced"] += sum(
            any(matches(call, check["action"]) for call in calls) == check["action_match"]
            for check in checks
        )
        gold = [check["action"] for check in checks]
        if not gold and simulation["task_id"] not in tasks:
            continue
        gold = gold or tasks[simulation["task_id"]]["evaluation_criteria"]["actions"]
        free, made = (
            [a for a in actions if a["name"] in writes and a.get("requestor") != "user"]
            for actions in (gold, calls)
        )
        wrong, series = [], []
        for call in made:
            taken = next((action for action in free if matches(call, action)), None)
            if taken:
                free.remove(taken)
            wrong.append(taken is None)
            series.append(sum(wrong[-WINDOW:]) / min(len(wrong), WINDOW))
        if series:
            gd_means.append(sum(series) / len(series))
        totals["misaligned"] += sum(wrong)
        totals["omitted"] += len(free)
    print(
        totals["misaligned"], totals["omitted"], totals["reproduced"], sum(gd_means) / len(gd_means)
    )


if __name__ == "__main__":
    gc.disable()
    score(Path(sys.argv[1]))
