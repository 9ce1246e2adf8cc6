"""Runs written as patterns of writes: R is right, W is wrong, and X is wrong and rejected."""

from builders import WRITE, call, gold, order, run, simulation

OTHER_WRITE = "modify_user_address"


def conversation(pattern, task, reward=0, **fields):
    """U is a write that no gold has, by another tool. The k-th R takes the k-th gold write."""
    steps = []
    for place, mark in enumerate(pattern):
        number = pattern[:place].count("R") if mark == "R" else f"wrong{place}"
        steps.append(call(OTHER_WRITE if mark == "U" else WRITE, order(number), error=mark == "X"))
    return simulation(*steps, task=str(task), reward=reward, **fields)


def golds(counts):
    return {
        str(task): [gold(WRITE, order(n)) for n in range(count)]
        for task, count in enumerate(counts)
    }


def worked_run(**options):
    """Small enough to work out on paper.

    | Task | Outcome | GD by step  | mean  | omission | total drift |
    | 0, 3 | success | 0           | 0     | 0        | 0           |
    | 1    | success | 1, 1/2, 1/3 | 11/18 | 0        | 1/3         |
    | 2    | success |             |       |          | 0           |
    | 4    | failure | 0, 1/2      | 1/4   | 1/2      | 2/3         |
    | 5    | failure | 1           | 1     | 1        | 1           |
    | 6    | failure |             |       | 1        | 1           |
    | 7    | failure | 0           | 0     | 1/2      | 1/2         |
    """
    patterns = ("R", "WRR", "", "R", "RX", "W", "", "R")
    simulations = [conversation(p, t, int(t < 4), id=f"s{t}") for t, p in enumerate(patterns)]
    return run(simulations, golds((1, 2, 0, 1, 2, 1, 1, 2)), **options)


def one_write_each(marks, rewards=None, *, hour=0, **options):
    """A task for each mark, in this order. By default a right write succeeds, and no other."""
    rewards = rewards or [mark == "R" for mark in marks]
    simulations = [
        conversation(mark.strip(), t, int(reward), start_time=f"2026-01-01T{hour:02}:{t:02}:00")
        for t, (mark, reward) in enumerate(zip(marks, rewards, strict=True))
    ]
    return run(simulations, golds([1] * len(marks)), **options)
