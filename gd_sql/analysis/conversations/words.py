"""The sentences that open a transcript. The terminal, notebooks and the page print them."""

import re

from gd_sql.analysis import shown_gold
from gd_sql.analysis.notes import HOW_TO_TYPE
from gd_sql.analysis.words.causes import CAUSES, explain
from gd_sql.analysis.words.glossary import detail_in_words, plain
from gd_sql.analysis.words.phrases import listed
from gd_sql.store.table import Record

PRELOADED = "Preloaded history, not scored"

_RULES_DIFFER = (
    "The cause follows the effective rule, which overlooks rejected and harmless writes."
)
_REMEDIES = {
    "infrastructure_error": CAUSES["infrastructure_error"].remedy,
    "no_transcript": "Load a results file that holds the messages.",
    "no_gold": "Load a results file that lists this task's actions.",
    "calls_not_in_transcript": "The harness must log the agent's calls as tool calls.",
    "unreadable_arguments": "The harness must log each call's arguments as a JSON object.",
    "unknown_tool_type": HOW_TO_TYPE,
}
# The signs that follow from an earlier one about the same tool.
_FOLLOWING = (
    "wrong_arguments",
    "unwanted_write",
    "attempts_rejected",
    "write_skipped",
    "user_step_missed",
)
# The signs that only repeat a failed check.
_SAID_BY_CHECK = {
    "action_missed": "ACTION",
    "not_communicated": "COMMUNICATE",
    "assertion_failed": "NL_ASSERTION",
}
# For something left undone, the turning point is by definition the agent's last message.
_UNDONE = ("write_skipped", "user_step_missed", *_SAID_BY_CHECK)


def heading(c: Record, signs: list[Record], settings: str, *, was_shown_gold: bool) -> Record:
    """What a reader is told before the messages. The first of the `signs` is the cause."""
    cause: Record = signs[0] if signs else dict.fromkeys(["cause", "detail", "message_index"])
    task = f"Task {c['task_id']}" if c["task_id"] is not None else "A task with no id"
    trial = f", trial {c['trial']}" if c["trial"] is not None else ""
    if c["unscored_reason"]:
        remedy = _REMEDIES.get(c["unscored_reason"], "").format(c["unknown_tools"])
    else:
        remedy = CAUSES[cause["cause"]].remedy if signs else ""
    ended = c["termination_reason"] and plain("termination_reason", c["termination_reason"])
    facts = _facts(c, settings)
    if signs and any(_counts_only_if_exact(call) for m in c["messages"] for call in m["calls"]):
        facts.append(_RULES_DIFFER)
    if was_shown_gold:
        facts.append(shown_gold.WARNING)
    return {
        "title": f"{task}{trial} of {c['run_name']}",
        "opening": _opening(c, cause),
        "cause": cause["cause"],
        "cause_label": cause["cause"] and CAUSES[cause["cause"]].label,
        "detail": cause["detail"],
        "remedy": remedy or None,
        "turning_point": cause["message_index"],
        "turning_words": _turn_in_words(c, cause),
        "signs": _further_signs(signs, {check["kind"] for check in c["failed_checks"]}),
        "facts": facts,
        "ending": f"Ended: {ended or 'no reason recorded'}.",
    }


def _counts_only_if_exact(call: Record) -> bool:
    """Whether this call is scored, although the effective rule would overlook it."""
    is_counted = call["verdict"] in ("aligned", "misaligned")
    return bool(call["harm"] == "harmless" or (is_counted and call["is_rejected"]))


def _opening(c: Record, cause: Record) -> str:
    outcome = {"success": "This simulation succeeded", "failure": "This simulation failed"}.get(
        c["outcome"], "This simulation has no reward"
    )
    if reason := c["unscored_reason"]:
        tools = f" ({c['unknown_tools']})" if c["unknown_tools"] else ""
        return f"{outcome}. It is not scored: {plain('unscored_reason', reason)}{tools}."
    if cause["cause"]:
        detail = cause["detail"] and detail_in_words(cause["cause"], cause["detail"])
        return f"{outcome}. {explain(cause['cause'], detail)}"
    calls = (call for message in c["messages"] for call in message["calls"])
    if unwanted := dict.fromkeys(call["tool"] for call in calls if call["harm"] == "harmful"):
        return (
            f"{outcome}, although it holds a write that the gold does not: {listed(unwanted, 3)}."
        )
    if c["misaligned"]:
        return f"{outcome}. What is misaligned in it was rejected or harmless."
    return f"{outcome}."


def _further_signs(signs: list[Record], failed_kinds: set[str]) -> list[str]:
    """Sentences for the signs after the cause, less those that repeat a sign or a failed check.

    For example, a wrong write also leaves its gold omitted, which need not be said.
    """
    named: set[str] = set()
    further = []
    for place, sign in enumerate(signs):
        names = set(re.findall(r"\w+", sign["detail"] or ""))
        follows = names and names <= named and sign["cause"] in _FOLLOWING
        if place and not follows and _SAID_BY_CHECK.get(sign["cause"]) not in failed_kinds:
            further.append(explain(sign["cause"], sign["detail"]))
        named |= names
    return further


def _facts(c: Record, settings: str) -> list[str]:
    def score(name: str) -> str:
        return "none" if c[name] is None else f"{c[name]:.3f}"

    reward = "no reward" if c["reward"] is None else f"reward {c['reward']:g}"
    domain = f"Domain {c['domain']}" if c["domain"] else "No domain named"
    facts = [f"{domain}, {reward}. Simulation {c['simulation_id']}, position {c['position']}."]
    if c["unscored_reason"]:
        return facts
    writes = f"Writes: {c['aligned']} aligned, {c['misaligned']} misaligned. "
    writes += f"Gold writes: {_omitted(c['omitted'], c['gold_writes'])}."
    if c["user_gold_writes"]:
        writes += f" The user's gold writes: {_omitted(c['user_omitted'], c['user_gold_writes'])}."
    return [
        *facts,
        writes,
        f"Mean GD {score('gd_mean')}, omission rate {score('omission_rate')}, "
        f"total drift {score('total_drift')} ({settings}).",
    ]


def _omitted(omitted: int, due: int) -> str:
    return f"{omitted} of {due} omitted" if due else "none due"


def turning_mark(cause: str) -> str:
    aside = ", by the agent's last message. The mistake may be earlier" if cause in _UNDONE else ""
    return f"Turning point: {CAUSES[cause].label}{aside}"


def _turn_in_words(c: Record, cause: Record) -> str | None:
    if not (place := cause["message_index"]):
        return None
    if cause["cause"] in _UNDONE:
        return f"Message {place}, the agent's last. The mistake may be earlier."
    tools = dict.fromkeys(call["tool"] for call in c["messages"][place - 1]["calls"])
    return f"Message {place}, which calls {listed(tools, 3)}" if tools else f"Message {place}"
