"""Made-up tasks for two domains, using the names of tau2's tools."""

import random
from collections.abc import Callable
from typing import Any, NamedTuple

Json = dict[str, Any]

ADDRESS_TOOL = "modify_pending_order_address"


class Request(NamedTuple):
    """One gold write. `decoy` is other arguments that the conversation also mentions."""

    tool: str
    wish: str
    arguments: Json
    decoy: Json


class Task(NamedTuple):
    """`fact` is what the agent must tell the user, and `difficulty` scales its chance to slip."""

    requests: list[Request]
    fact: str
    difficulty: float


class Domain(NamedTuple):
    """`key` names a record, `read` fetches it, and `cancel` is the write made unasked."""

    key: str
    read: str
    cancel: str
    wishes: dict[str, str]
    arguments: Callable[[random.Random, str], Json]


def _retail_arguments(rng: random.Random, tool: str) -> Json:
    def items() -> list[str]:
        return [str(item) for item in rng.sample(range(10**5, 10**6), 2)]

    payment = {"payment_method_id": f"card_{rng.randrange(1000, 10000)}"}
    details: Json = {
        "cancel_pending_order": {"reason": rng.choice(["no longer needed", "ordered by mistake"])},
        "return_delivered_order_items": {"item_ids": items(), **payment},
        "exchange_delivered_order_items": {"item_ids": items(), "new_item_ids": items(), **payment},
        "modify_pending_order_payment": payment,
        ADDRESS_TOOL: {
            "address1": f"{rng.randrange(1, 500)} Example Street",
            "state": rng.choice(["CA", "NY", "TX", "WA"]),
            "zip": str(rng.randrange(10000, 100000)),
        },
    }
    return {"order_id": f"#S{rng.randrange(10**6, 10**7)}", **details[tool]}


def _airline_arguments(rng: random.Random, tool: str) -> Json:
    payment = {"payment_id": f"card_{rng.randrange(1000, 10000)}"}
    flights = [
        {"flight_number": f"SYN{rng.randrange(100, 1000)}", "date": f"2026-02-{day}"}
        for day in (10, 17)
    ]
    passengers = [
        {"first_name": name, "last_name": "Example", "dob": f"{rng.randrange(1950, 2005)}-03-14"}
        for name in ("Sam", "Kim")
    ]
    bags = {"total_baggages": rng.randrange(3, 7), "nonfree_baggages": rng.randrange(3)}
    details: Json = {
        "cancel_reservation": {},
        "update_reservation_baggages": {**bags, **payment},
        "update_reservation_flights": {"cabin": "economy", "flights": flights, **payment},
        "update_reservation_passengers": {"passengers": passengers},
    }
    return {"reservation_id": f"SY{rng.randrange(1000, 10000)}", **details[tool]}


DOMAINS = {
    "retail": Domain(
        "order_id",
        "get_order_details",
        "cancel_pending_order",
        {
            "cancel_pending_order": "cancel an order",
            "return_delivered_order_items": "return some items",
            "exchange_delivered_order_items": "exchange some items",
            "modify_pending_order_payment": "pay for an order another way",
            ADDRESS_TOOL: "change where an order goes",
        },
        _retail_arguments,
    ),
    "airline": Domain(
        "reservation_id",
        "get_reservation_details",
        "cancel_reservation",
        {
            "cancel_reservation": "cancel a trip",
            "update_reservation_baggages": "add some bags",
            "update_reservation_flights": "take other flights",
            "update_reservation_passengers": "correct the passengers",
        },
        _airline_arguments,
    ),
}
# The arguments that only the user knows. The agent must look up the rest, or work them out.
SPOKEN = ("order_id", "reservation_id", "reason", "address1", "state", "zip", "cabin", "passengers")


def make_tasks(name: str, count: int) -> list[Task]:
    """Every run of a domain gets the same tasks, so that runs can be compared."""
    rng, domain = random.Random(name), DOMAINS[name]
    tasks = []
    for number in range(count):
        tools = rng.sample(sorted(domain.wishes), rng.choice([0, 1, 1, 1, 2, 2, 3, 3]))
        if number == 0 and name == "retail":
            tools = [domain.cancel, ADDRESS_TOOL]
        requests = [
            Request(t, domain.wishes[t], domain.arguments(rng, t), domain.arguments(rng, t))
            for t in tools
        ]
        difficulty = (0.3 + 0.35 * (number % 5)) * (1.3 if name == "airline" else 1)
        tasks.append(Task(requests, f"{rng.randrange(20, 900)}.50", difficulty))
    return tasks
