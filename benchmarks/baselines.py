"""What a user would write instead of gd-sql. Each reads the files and prints their totals.

Usage: python benchmarks/baselines.py json|orjson|read_json PATH

They import nothing from gd-sql, store nothing, and know only tau2 and the default settings.
"""

import csv
import gc
import gzip
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

WINDOW = 10
CATALOGUE = Path(__file__).parent.parent / "sql" / "seeds" / "tool_catalogue.csv"


def matches(call: Json, gold: Json) -> bool:
    if call["name"] != gold["name"]:
        return False
    keys = call["arguments"] if gold.get("compare_args") is None else gold["compare_args"]
    return all(call["arguments"].get(key, ...) == gold["arguments"].get(key, ...) for key in keys)


def simulations(path: Path, loads: Callable[[bytes], Any]) -> Iterator[tuple[Json, Json]]:
    tasks: Json = {}
    for file in sorted(path.rglob("*.json")) if path.is_dir() else [path]:
        raw = file.read_bytes()
        document = loads(gzip.decompress(raw) if file.suffix == ".gz" else raw)
        tasks = {task["id"]: task for task in document.get("tasks", ())} or tasks
        for simulation in document.get("simulations", [document] if "messages" in document else ()):
            yield simulation, tasks


def score(path: Path, loads: Callable[[bytes], Any]) -> None:
    with CATALOGUE.open() as file:
        writes = {row["tool"] for row in csv.DictReader(file) if row["tool_type"] == "write"}
    totals: Counter[str] = Counter()
    gd_means = []
    for simulation, tasks in simulations(path, loads):
        calls = [call for m in simulation["messages"] for call in m.get("tool_calls") or ()]
        checks = simulation["reward_info"].get("action_checks") or []
        totals["reproduced"] += sum(
            any(matches(call, check["action"]) for call in calls) == check["action_match"]
            for check in checks
        )
        gold = [check["action"] for check in checks]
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


def read_json(path: Path) -> None:
    """Only loads messages and calls, with declared columns. It scores nothing."""
    import duckdb

    call = "struct(name varchar, arguments json)"
    message = f"struct(role varchar, content varchar, tool_calls {call}[])"
    connection = duckdb.connect()
    connection.execute(
        f"""
        create table messages as
        with sims as (
            select unnest(simulations, max_depth := 2) from read_json(
                ?, maximum_object_size = {path.stat().st_size + 1},
                columns = {{simulations: 'struct(id varchar, messages {message}[])[]'}}
            )
        )
        select id, unnest(messages, max_depth := 2) from sims
        """,
        [str(path)],
    )
    print(connection.execute("select count(*), sum(len(tool_calls)) from messages").fetchall())


def main() -> None:
    name, path = sys.argv[1], Path(sys.argv[2])
    if name == "read_json":
        read_json(path)
    elif name == "orjson":
        import orjson

        gc.disable()
        score(path, orjson.loads)
    else:
        import json

        score(path, json.loads)


if __name__ == "__main__":
    main()
