"""Two small retail runs, whose every score can be worked out on paper."""

from builders import READ, WRITE, call, cancel, gold, graded, run, say, simulation

RETURN, HUMAN = "return_delivered_order_items", "transfer_to_human_agents"


def give_back(*items):
    return call(RETURN, {"item_ids": list(items)})


TASKS = {
    "1": [gold(WRITE, {"order_id": "#W1"})],
    "2": [gold(RETURN, {"item_ids": ["x", "y"]}), gold(WRITE, {"order_id": "#W2"})],
    "3": [],
}


def _trial(name, task, trial, reward, *steps, official=(), db=None, failed=None, **reward_info):
    checks = list(zip(TASKS[task], official, strict=True))
    made = simulation(*steps, id=name, task=task, trial=trial, reward=reward, checks=checks)
    db = bool(reward) if db is None else db
    return graded(made, failed or ("" if reward else "DB"), db_match=db, **reward_info)


def old():
    asks, looks_up = say("user", "Cancel w1."), call(READ, result='["#W1", "#W9"]')
    broken = simulation(
        id="o6", task="3", trial=1, reward=None, termination_reason="infrastructure_error"
    )
    trials = [
        _trial("o1", "1", 0, 0, asks, looks_up, cancel("#W9"), official=[False]),
        _trial("o2", "1", 1, 1, cancel("#W9", error=True), cancel("#W1"), official=[True]),
        _trial("o3", "2", 0, 1, give_back("y", "x"), cancel("#W2"), official=[False, True]),
        _trial("o4", "2", 1, 0, give_back("x", "y"), call(HUMAN, {}), official=[True, False]),
        _trial("o5", "3", 0, 0, *[cancel("#W3")] * 3),
        broken,
    ]
    return run(trials, TASKS, model="first")


def new():
    right, both = [give_back("x", "y"), cancel("#W2")], [True, True]
    unsaid = {"failed": "COMMUNICATE", "communicate_checks": [{"info": "42", "met": False}]}
    trials = [
        _trial("n1", "1", 0, 1, cancel("#W1"), official=[True]),
        _trial("n2", "1", 1, 1, official=[False]),
        _trial("n3", "2", 0, 0, *right, cancel("#W7"), official=both),
        _trial(
            "n4", "2", 1, 0, *right, say("assistant", "Done."), official=both, db=True, **unsaid
        ),
        _trial("n5", "3", 0, 1),
        _trial("n6", "3", 1, 0),
    ]
    return run(trials, TASKS, model="second")
