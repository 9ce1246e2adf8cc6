"""A seeded, synthetic retail run in tau2's format. A script makes its calls, not a model."""

import json
import random
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Call = tuple[str, Json]

_START = datetime(2026, 1, 1)
_ADDRESS_TOOL = "modify_pending_order_address"
_REQUESTS = {
    "cancel_pending_order": "cancel an order",
    "return_delivered_order_items": "return some items",
    "exchange_delivered_order_items": "exchange some items",
    "modify_pending_order_payment": "pay for an order another way",
    _ADDRESS_TOOL: "change where an order goes",
}
_SPECIMEN_LOOPS = 11


def write_run(path: Path, tasks: int = 40, trials: int = 3, seed: int = 0) -> None:
    """Simulations are written one at a time, so a run of any size takes little memory."""
    rng = random.Random(seed)
    golds = [_gold(rng, task) for task in range(tasks)]
    header = {
        "timestamp": _START.isoformat(),
        "info": {
            "num_trials": trials,
            "seed": seed,
            "agent_info": {"implementation": "synthetic", "llm": "synthetic-script"},
            "user_info": {"implementation": "synthetic", "llm": "synthetic-script"},
            "environment_info": {"domain_name": "retail"},
        },
        "tasks": [_task(task, gold) for task, gold in enumerate(golds)],
    }
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(json.dumps(header).removesuffix("}") + ', "simulations": [')
        for place in range(trials * tasks):
            trial, task = divmod(place, tasks)
            simulation = _simulation(rng, golds[task], task, trial, place)
            file.write(("," if place else "") + "\n" + json.dumps(simulation))
        file.write("]}\n")


def _gold(rng: random.Random, task: int) -> list[Call]:
    tools = rng.sample(sorted(_REQUESTS), rng.choice([0, 1, 1, 1, 2, 2, 3]))
    if task == 0:
        tools = ["cancel_pending_order", _ADDRESS_TOOL]
    return [(tool, _arguments(rng, tool)) for tool in tools]


def _arguments(rng: random.Random, tool: str) -> Json:
    def items() -> list[str]:
        return [str(item) for item in rng.sample(range(10**5, 10**6), 2)]

    payment = {"payment_method_id": f"card_{rng.randrange(1000, 10000)}"}
    details: Json = {
        "cancel_pending_order": {"reason": rng.choice(["no longer needed", "ordered by mistake"])},
        "return_delivered_order_items": {"item_ids": items(), **payment},
        "exchange_delivered_order_items": {"item_ids": items(), "new_item_ids": items(), **payment},
        "modify_pending_order_payment": payment,
        _ADDRESS_TOOL: {
            "address1": f"{rng.randrange(1, 500)} Example Street",
            "state": rng.choice(["CA", "NY", "TX", "WA"]),
            "zip": str(rng.randrange(10000, 100000)),
        },
    }
    return {"order_id": f"#S{rng.randrange(10**6, 10**7)}", **details[tool]}


def _request(gold: list[Call]) -> str:
    return " and ".join(_REQUESTS[tool] for tool, _ in gold) or "ask about an order"


def _task(task: int, gold: list[Call]) -> Json:
    return {
        "id": str(task),
        "user_scenario": {"instructions": f"Synthetic task. You want to {_request(gold)}."},
        "evaluation_criteria": {"actions": [{"name": n, "arguments": a} for n, a in gold]},
    }


def _writes(rng: random.Random, gold: list[Call], task: int) -> Iterator[tuple[Call, str]]:
    """Each write, and its effect on the database: right, wrong, or none if it is rejected."""
    slip_rate = 0.08 + 0.12 * (task % 5)
    for tool, arguments in gold:
        slips = ["omit", "omit", "wrong", "wrong", "retry", "reorder"]
        slip = rng.choice(slips) if rng.random() < slip_rate else None
        other = _arguments(rng, tool)
        key = rng.choice([key for key in arguments if other[key] != arguments[key]])
        if slip in ("wrong", "retry"):
            yield (tool, {**arguments, key: other[key]}), "wrong" if slip == "wrong" else "none"
        if slip == "reorder":
            yield (
                (tool, {k: v[::-1] if isinstance(v, list) else v for k, v in arguments.items()}),
                "right",
            )
        elif slip in (None, "retry"):
            yield (tool, arguments), "right"
    if rng.random() < slip_rate / 5:
        yield ("cancel_pending_order", _arguments(rng, "cancel_pending_order")), "wrong"


def _simulation(rng: random.Random, gold: list[Call], task: int, trial: int, place: int) -> Json:
    writes = list(_writes(rng, gold, task))
    if place == 0:
        wrong_address = (_ADDRESS_TOOL, {**gold[1][1], "state": "ZZ", "zip": "00000"})
        writes = [(gold[0], "right"), *[(wrong_address, "wrong")] * _SPECIMEN_LOOPS]
    effects = [effect for _, effect in writes]
    is_db_match = "wrong" not in effects and effects.count("right") == len(gold)
    # Some failures come from what was said, which no write shows.
    is_success = is_db_match and rng.random() > 0.06
    made = [call for call, _ in writes]
    started = _START + timedelta(minutes=place)
    return {
        "id": str(uuid.UUID(int=rng.getrandbits(128))),
        "task_id": str(task),
        "trial": trial,
        "start_time": started.isoformat(),
        "end_time": (started + timedelta(seconds=40)).isoformat(),
        "duration": 40.0,
        "termination_reason": "user_stop",
        "reward_info": {
            "reward": float(is_success),
            "db_check": {"db_match": is_db_match},
            "action_checks": [
                {"action": {"name": n, "arguments": a}, "action_match": (n, a) in made}
                for n, a in gold
            ],
        },
        "messages": list(_messages(gold, writes)),
    }


def _messages(gold: list[Call], writes: list[tuple[Call, str]]) -> Iterator[Json]:
    def exchange(call: Call, result: str) -> Iterator[Json]:
        yield {"role": "assistant", "tool_calls": [{"name": call[0], "arguments": call[1]}]}
        yield {"role": "tool", "content": result, "error": result.startswith("Error")}

    yield {"role": "assistant", "content": "Hello. How can I help?"}
    yield {"role": "user", "content": f"I want to {_request(gold)}. I am sam@example.com."}
    yield from exchange(("find_user_id_by_email", {"email": "sam@example.com"}), "sam_001")
    for _, arguments in gold:
        order = {"order_id": arguments["order_id"]}
        yield from exchange(("get_order_details", order), json.dumps({**order, "user": "sam_001"}))
    yield {"role": "assistant", "content": "I have found your account. Shall I go ahead?"}
    yield {"role": "user", "content": "Yes, please."}
    for call, effect in writes:
        yield from exchange(call, "Error: not found" if effect == "none" else json.dumps(call[1]))
    yield {"role": "assistant", "content": "That is everything. Is there anything else?"}
    yield {"role": "user", "content": "No, thank you. ###STOP###"}
