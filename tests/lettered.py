"""Runs written as one letter per task, for tests of rankings and comparisons.

Every task's gold is one write.

| Letter | The agent                               | Success | Total drift | GD   | Omission |
|--------|-----------------------------------------|---------|-------------|------|----------|
| R      | makes the right write                   | yes     | 0           | 0    | 0        |
| W      | makes it with wrong arguments           | no      | 1           | 1    | 1        |
| N      | does nothing                            | no      | 1           | none | 1        |
| X      | makes it, and then an extra one         | no      | 0.5         | 0.25 | 0        |
| J      | has a wrong one rejected, then is right | yes     | 0.5         | 0.75 | 0        |
| E      | meets an infrastructure error           | none    | none        | none | none     |
| .      | does not run the task                   |         |             |      |          |

Under the effective rule J is the same as R.
"""

from builders import WRITE, call, gold, order, run, say, simulation

EXTRA = "modify_user_address"

_STEPS = {
    "R": [call()],
    "W": [call(WRITE, order(2))],
    "N": [say("assistant", "No.")],
    "X": [call(), call(EXTRA, {"zip": "1"})],
    "J": [call(WRITE, order(2), result="Error: no such order", error=True), call()],
}


def lettered(*trials, other_gold=(), day=1, **options):
    """One string per trial. The tasks in `other_gold` demand a write that no letter makes."""
    simulations = [
        _simulation(letter, str(task), trial)
        for trial, letters in enumerate(trials)
        for task, letter in enumerate(letters)
        if letter != "."
    ]
    tasks = {
        str(task): [gold(WRITE, order(9 if task in other_gold else 1))]
        for task in range(max(map(len, trials)))
    }
    document = run(simulations, tasks, **options)
    document["timestamp"] = f"2026-01-{day:02}T00:00:00"
    return document


def _simulation(letter, task, trial):
    if letter == "E":
        return simulation(
            task=task, trial=trial, termination_reason="infrastructure_error", reward_info=None
        )
    return simulation(*_STEPS[letter], task=task, trial=trial, reward=float(letter in "RJ"))


def rounded(rows):
    return [tuple(round(v, 6) if isinstance(v, float) else v for v in row) for row in rows]
