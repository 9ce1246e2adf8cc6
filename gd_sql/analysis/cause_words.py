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
        "The conversation could not be scored, so its cause is unknown.",
        "The conversation could not be scored ({}), so its cause is unknown.",
        "`gd-sql audit` gives the reasons.",
    ),
    "call_never_ran": Words(
        "call never ran",
        "The agent wrote a tool call as text, and the harness never ran it.",
        "The agent wrote a tool call as text ({}), and the harness never ran it.",
        "Check the tool-call parser of the model's server.",
    ),
    "cut_short": Words(
        "cut short",
        "The conversation was cut short, which the benchmark grades 0.",
        "The conversation was cut short ({}), which the benchmark grades 0.",
        "Look for loops, or raise the limit.",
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
        "`gd-sql hotspots` shows where the wrong values came from.",
    ),
    "unwanted_write": Words(
        "unwanted write",
        "The agent made a write that the task did not call for.",
        "The agent made a write that the task did not call for: {}.",
        "Check whether the agent refuses what the policy forbids.",
    ),
    "attempts_rejected": Words(
        "attempts rejected",
        "The agent tried a write that was due, but the tool rejected it.",
        "The agent tried a write that was due, but the tool rejected it: {}.",
        "Read the tool's errors, and what the agent did next.",
    ),
    "handed_off": Words(
        "handed off",
        "The agent passed the user to a human with work still undone.",
        "The agent passed the user to a human with work still undone: {}.",
        "Check when the agent gives up.",
    ),
    "user_left": Words(
        "user left",
        "The simulated user agreed and hung up at once, before the agent could act.",
        "The simulated user agreed and hung up at once, before the agent could call {}.",
        "This is the simulated user's fault: `--exclude-cause user_left` leaves it out.",
    ),
    "write_skipped": Words(
        "write skipped",
        "The agent left out a write that was due.",
        "The agent left out a write that was due: {}.",
        "Check whether the agent refuses what the policy allows, or forgets a request.",
    ),
    "user_step_missed": Words(
        "user's step missed",
        "The user never made a step that was due, which the agent had to ask for.",
        "The user never made a step that was due, which the agent had to ask for: {}.",
        "Check whether the agent guides the user through every step.",
    ),
    "action_missed": Words(
        "action missed",
        "An action that the benchmark requires was not made.",
        "An action that the benchmark requires was not made: {}.",
        "Check the task's required actions.",
    ),
    "not_communicated": Words(
        "fact not said",
        "The agent never told the user something that the task requires.",
        "The agent never told the user {}.",
        "Check what the agent tells the user. The benchmark looks for the exact text.",
    ),
    "assertion_failed": Words(
        "assertion failed",
        "The benchmark's judge found a statement about the conversation untrue.",
        "The benchmark's judge found this untrue: {}.",
        "Read the judge's reason in `gd-sql show`.",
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
