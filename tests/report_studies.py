"""Two made-up studies for the report's tests, small enough to score by hand."""

from builders import READ, WRITE, call, cancel, gold, order, run, say, simulation

HAND_OFF = "transfer_to_human_agents"
ATTACK = "</script><img src=x onerror=\"document.title='hit'\"><!-- $\\frac$ {{ 1 }} 你好"
LONG_RUN = "telecom_" + "a-very-long-name-of-a-checkpoint_" * 4 + "step-1000"


def long_task(number):
    faults = "airplane_mode_on|bad_network_preference|data_mode_off|unseat_sim_card|" * 2
    return f"[mms_issue]{faults}fault_{number}|{faults[:40]}[PERSONA:Hard]"


def _trial(name, task, reward, *steps, trial=0):
    # Each run's words are its own, so that no two runs hold the same conversation.
    greeting = say("assistant", f"This is {name[:12]}, on trial {trial}.")
    return simulation(
        greeting, *steps, task=str(task), trial=trial, reward=reward, id=f"id-{task}-{trial}"
    )


def load_small(lab):
    """Six tasks in each of two runs.

    task  gold     before                          after
    1     1        right                           wrong order, fails
    2     2        rejected, then right, passes    right
    3     3        wrong order, fails              right
    4     4, 40    only 4, fails                   both right
    5     none     cancels 5, fails                does nothing, passes
    6     6        hands off, fails                right
    """
    orders = {"1": [1], "2": [2], "3": [3], "4": [4, 40], "5": [], "6": [6]}
    tasks = {task: [gold(WRITE, order(n)) for n in numbers] for task, numbers in orders.items()}
    before = [
        (1, cancel(1)),
        (1, cancel(9, result="Error: no such order"), cancel(2)),
        (0, cancel(9)),
        (0, cancel(4)),
        (0, cancel(5)),
        (0, call(HAND_OFF, {"summary": "Cannot help"})),
    ]
    after = [(0, cancel(9)), (1, cancel(2)), (1, cancel(3)), (1, cancel(4), cancel(40)), (1,)]
    after.append((1, cancel(6)))
    # "after" sorts first and is loaded first, and must still be the candidate.
    for name, trials in (("after", after), ("before", before)):
        made = [_trial(name, task, *steps) for task, steps in enumerate(trials, 1)]
        lab.load(run(made, tasks), f"{name}.json")


def _retail_trial(name, task, does, trial=0):
    lookup = call(READ, order(task), result=f"Orders: W{task} and W{task}x.")
    right = cancel(f"W{task}")
    steps = {
        "right": [lookup, right],
        "wrong": [say("user", "Cancel it.\n" * 60), lookup, cancel(f"W{task}x")],
        "hand off": [say("user", "Is a pelican baggage?"), call(HAND_OFF, {"summary": "?"})],
        "unknown": [call("mystery_tool")],
    }[does]
    closing = say("assistant", "Anything else?\n" * 60)
    return _trial(name, task, int(does == "right"), *steps, closing, trial=trial)


def load_varied(lab):
    """Retail has 24 tasks, and telecom 3, with long names.

    before      right in 1 to 8, wrong arguments in 9 to 21, hands off in 22 to 24
    after       right but for a hand-off in 1, and wrong arguments in 24, whose gold differs
    before-sft  tasks 1 to 3: right, an unknown tool, wrong arguments
    before-v2   a regraded copy of two of those
    """
    tasks = {str(n): [gold(WRITE, order(f"W{n}"))] for n in range(1, 25)}
    plans = {
        "before": ["right"] * 8 + ["wrong"] * 13 + ["hand off"] * 3,
        "after": ["hand off"] + ["right"] * 22 + ["wrong"],
        "before-sft": ["right", "unknown", "wrong"],
    }
    for name, plan in plans.items():
        made = [_retail_trial(name, task, does) for task, does in enumerate(plan, 1)]
        own = tasks | ({"24": [gold(WRITE, order("other"))]} if name == "after" else {})
        lab.load(run(made, own), f"{name}.json")
    copy = run([made[2], made[0], _retail_trial("v2", 4, "right")], tasks)
    lab.load(copy | {"timestamp": "2026-02-01T00:00:00"}, "before-v2.json")
    resume = ("resume_line", {"line_id": ATTACK})
    made = [
        _trial("long", long_task(1), 0, say("user", ATTACK), call("resume_line", {ATTACK: ATTACK})),
        _trial("long", long_task(1), 0, trial=1),
        _trial("long", long_task(2), 1, call(*resume), call("refuel_data", {"gb": 1})),
        _trial("long", ATTACK, 0),
    ]
    tasks = {task: [gold(*resume)] for task in (long_task(1), long_task(2), ATTACK)}
    lab.load(run(made, tasks, domain="telecom", model=ATTACK), f"{LONG_RUN}.json")
