"""Small results files, written from scratch."""

import json
from itertools import count

WRITE = "cancel_pending_order"
READ = "get_order_details"

_ids = count(1)


def call(name=WRITE, arguments=None, *, result="ok", error=False, by="assistant"):
    """A call and its result. `result=None` leaves the call unanswered."""
    arguments = {"order_id": "1"} if arguments is None else arguments
    made = {"id": "c", "name": name, "arguments": arguments, "requestor": by}
    messages = [{"role": by, "content": None, "tool_calls": [made]}]
    if result is not None:
        messages.append({"role": "tool", "content": result, "error": error, "requestor": by})
    return messages


def say(role, content):
    return [{"role": role, "content": content}]


def gold(name=WRITE, arguments=None, compare_args=None, by="assistant"):
    arguments = {"order_id": "1"} if arguments is None else arguments
    return {"name": name, "arguments": arguments, "compare_args": compare_args, "requestor": by}


def order(number):
    return {"order_id": str(number)}


def cancel(number, **outcome):
    return call(WRITE, order(number), **outcome)


def swap(old, new):
    """The arguments that exchange items, with one letter for each item."""
    return {"item_ids": list(old), "new_item_ids": list(new)}


def simulation(*steps, checks=None, reward=0.0, task="0", trial=0, **fields):
    """`checks` is pairs of a gold action and its official verdict."""
    listed = checks and [{"action": action, "action_match": match} for action, match in checks]
    return {
        "id": f"sim{next(_ids):05}",
        "task_id": task,
        "trial": trial,
        "termination_reason": "user_stop",
        "reward_info": {"reward": reward, "action_checks": listed},
        "messages": [message for step in (say("user", "Hello"), *steps) for message in step],
        **fields,
    }


def graded(simulation, failed=None, *, db_match=None, basis=("DB", "COMMUNICATE"), **reward_info):
    """Adds the benchmark's verdicts to a simulation. `failed` names the kinds of check below 1."""
    failed = (failed or "").split()
    basis = list(dict.fromkeys([*basis, *failed]))
    simulation["reward_info"] |= {
        "reward_basis": basis,
        "reward_breakdown": {kind: float(kind not in failed) for kind in basis},
        "db_check": None if db_match is None else {"db_match": db_match},
        **reward_info,
    }
    return simulation


def run(
    simulations,
    tasks=None,
    *,
    domain="retail",
    model="m",
    agent="llm_agent",
    user="user_simulator",
    **info,
):
    """`tasks` maps each task's id to its gold actions. A plain list is the gold of task 0."""
    tasks = {"0": tasks} if isinstance(tasks, list) else tasks or {}
    return {
        "timestamp": "2026-01-01T00:00:00",
        "info": {
            "agent_info": {"implementation": agent, "llm": model},
            "user_info": {"implementation": user, "llm": "u"},
            "environment_info": {"domain_name": domain},
            **info,
        },
        "tasks": [{"id": k, "evaluation_criteria": {"actions": v}} for k, v in tasks.items()],
        "simulations": simulations,
    }


def small_run(**options):
    """A success, a wrong write and an omission."""
    return run(
        [
            simulation(call(READ), call(), checks=[(gold(), True)], reward=1.0, id="a"),
            simulation(call(WRITE, order(2)), checks=[(gold(), False)], trial=1, id="b"),
            simulation(say("assistant", "No."), trial=2, id="c"),
        ],
        [gold()],
        **options,
    )


def as_directory(document, folder):
    simulations = document["simulations"]
    index = [{"id": each["id"]} for each in simulations]
    header = {key: value for key, value in document.items() if key != "simulations"}
    for each in simulations:
        save(each, folder / "simulations" / f"{each['id']}.json")
    save({**header, "simulation_index": index}, folder / "results.json")
    return folder


def save(document, path, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(document, **options), encoding="utf-8")
    return path
