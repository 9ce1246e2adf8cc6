"""Seeded, synthetic runs in tau2's format. A script makes their calls, not a model."""

import json
import random
import uuid
from datetime import datetime, timedelta
from pathlib import Path

from gd_sql.cli.synthetic.script import Conversation, Model
from gd_sql.cli.synthetic.tasks import DOMAINS, Json, Task, make_tasks

PREFIX = "synthetic-"

_START = datetime(2026, 1, 1)
_USUAL = {"mix up": 4, "guess": 2, "retry": 3, "reorder": 2, "refuse": 2, "hang up": 2}
LARGE = Model(f"{PREFIX}large", 0.14, _USUAL)
MEDIUM = Model(f"{PREFIX}medium", 0.26, _USUAL | {"hand off": 8, "give up": 1})
SMALL = Model(f"{PREFIX}small", 0.48, _USUAL | {"guess": 6, "give up": 2, "stall": 3})
MODELS = (LARGE, MEDIUM, SMALL)


def write_run(
    path: Path,
    tasks: int = 40,
    trials: int = 3,
    seed: int = 0,
    *,
    model: Model = SMALL,
    domain: str = "retail",
) -> None:
    """Simulations are written one at a time, so a run of any size takes little memory.

    The small model's first retail conversation is the specimen: it starts well and then loops.
    """
    rng = random.Random(f"{seed} {model.name} {domain}")
    made = make_tasks(domain, tasks)
    start = _START + timedelta(days=seed)
    header = {
        "timestamp": start.isoformat(),
        "info": {
            "num_trials": trials,
            "seed": seed,
            "agent_info": {"implementation": "synthetic", "llm": model.name},
            "user_info": {"implementation": "synthetic", "llm": f"{PREFIX}user"},
            "environment_info": {"domain_name": domain},
        },
        "tasks": [_task(number, task) for number, task in enumerate(made)],
    }
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(json.dumps(header).removesuffix("}") + ', "simulations": [')
        for place in range(trials * tasks):
            trial, task = divmod(place, tasks)
            conversation = Conversation(rng, model, DOMAINS[domain], made[task])
            conversation.play(is_specimen=(place, model, domain) == (0, SMALL, "retail"))
            started = start + timedelta(minutes=place)
            simulation = {
                "id": str(uuid.UUID(int=rng.getrandbits(128))),
                "task_id": str(task),
                "trial": trial,
                "start_time": started.isoformat(),
                "end_time": (started + timedelta(seconds=40)).isoformat(),
                "duration": 40.0,
                "termination_reason": conversation.termination_reason,
                "reward_info": conversation.grades(),
                "messages": conversation.messages,
            }
            file.write(("," if place else "") + "\n" + json.dumps(simulation))
        file.write("]}\n")


def write_demo_runs(folder: Path) -> None:
    """Each model in each domain, as MODEL_DOMAIN.json."""
    for model in MODELS:
        for seed, domain in enumerate(DOMAINS):
            write_run(folder / f"{model.name}_{domain}.json", seed=seed, model=model, domain=domain)


def _task(number: int, task: Task) -> Json:
    wishes = "".join(f"{request.wish}, " for request in task.requests)
    return {
        "id": str(number),
        "user_scenario": {"instructions": f"Synthetic task: {wishes}learn your balance."},
        "evaluation_criteria": {
            "actions": [{"name": r.tool, "arguments": r.arguments} for r in task.requests],
            "communicate_info": [task.fact],
        },
    }
