"""The causes of failure in words. Every output takes its wording from here."""

from typing import NamedTuple


class Words(NamedTuple):
    """`sentence` says what happened, and `detailed` does so with the failure's own detail."""

    label: str
    sentence: str
    detailed: str
    remedy: str


# In the order of precedence.
CAUSES = {
    "infrastructure_error": Words(
        "infrastructure error",
        "The harness failed before the conversation could be graded.",
        "",
        "Run these simulations again.",
    ),
    "unscored": Words(
        "not scored",
        "The conversation could not be scored, so no cause was sought.",
        "The conversation could not be scored ({}), so no cause was sought.",
        "`gd-sql audit` gives the reasons, and `gd-sql show` the benchmark's failed checks.",
    ),
    "call_never_ran": Words(
        "call never ran",
        "The agent wrote a tool call as text, and the harness never ran it.",
        "The agent wrote a tool call as text ({}), and the harness never ran it.",
        "Check the tool-call parser of the model's server.",
    ),
    "cut_short": Words(
        "cut short",
        "The conversation was cut short by a limit or an error.",
        "The conversation was cut short ({}).",
        "Look for a loop or an empty reply. Raise the limit if the agent was making progress.",
    ),
    "order_only": Words(
        "order only",
        "The agent's writes were right but for the order of a list.",
        "The agent's writes were right but for the order of a list: {}.",
        "The grader may be stricter than the task.",
    ),
    "wrong_arguments": Words(
        "wrong arguments",
        "The agent called the right tool with the wrong arguments.",
        "The agent called the right tool with the wrong arguments: {}.",
        "`gd-sql hotspots` says how they went wrong. If all runs agree on them, check the gold.",
    ),
    "unwanted_write": Words(
        "unwanted write",
        "The agent made a write that the task did not call for.",
        "The agent made a write that the task did not call for: {}.",
        "Check whether the agent broke the policy, or the simulated user left its script.",
    ),
    "attempts_rejected": Words(
        "attempts rejected",
        "The agent tried to make a write that was due, but its call was rejected.",
        "The agent tried to make a write that was due, but its call was rejected: {}.",
        "Read the tool's errors: the call may be malformed, or its values wrong.",
    ),
    "handed_off": Words(
        "handed off",
        "The agent passed the user to a human with work still undone.",
        "The agent passed the user to a human with work still undone: {}.",
        "Check whether the agent gave up early, or got stuck on a mistake of its own.",
    ),
    "user_left": Words(
        "user left",
        "The simulated user agreed and hung up at once, before the agent could act.",
        "The simulated user agreed and hung up at once, before the agent could call {}.",
        "This is the simulated user's fault: `--exclude-cause user_left` leaves it out.",
    ),
    "write_skipped": Words(
        "write skipped",
        "The agent never completed a write that was due.",
        "The agent never completed a write that was due: {}.",
        "Check whether the agent refused, forgot, or got stuck on the way.",
    ),
    "user_step_missed": Words(
        "user's step missed",
        "The user never made a step that was due, and it was the agent's job to ask for it.",
        "The user never made a step that was due, and it was the agent's job to ask for it: {}.",
        "Check whether the agent overlooked the step, or stalled before it got that far.",
    ),
    "action_missed": Words(
        "action missed",
        "The benchmark did not credit an action that it requires.",
        "The benchmark did not credit an action that it requires: {}.",
        "Check whether the agent left it out, gave other arguments, or did something else instead.",
    ),
    "not_communicated": Words(
        "fact not said",
        "The agent never told the user something that the task requires.",
        "The agent never told the user {}.",
        "The agent may have left it out, got it wrong or reworded it: only the exact text counts.",
    ),
    "assertion_failed": Words(
        "assertion failed",
        "The benchmark's judge found a statement about the conversation untrue.",
        "The benchmark's judge found this untrue: {}.",
        "Read the judge's reason beside the conversation. The judge is a model, and can be wrong.",
    ),
    "unexplained": Words(
        "unexplained",
        "No sign explains this failure.",
        "",
        "`gd-sql suspects` lists these tasks, which may be at fault.",
    ),
}

MISTAKES = {
    "picked_wrong": "picked the wrong value",
    "never_saw_it": "never saw the right value",
    "miscalculated": "miscalculated",
}


def explain(cause: str, detail: str | None) -> str:
    """Why one simulation failed, in a sentence."""
    words = CAUSES[cause]
    return words.detailed.format(detail) if detail and words.detailed else words.sentence
