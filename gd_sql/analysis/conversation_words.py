"""Every sentence and label of a transcript. The terminal, notebooks and the page print them."""

import re
from typing import Any

from gd_sql.analysis import shown_gold
from gd_sql.analysis.cause_words import CAUSES, MISTAKES, explain
from gd_sql.analysis.glossary import plain
from gd_sql.analysis.phrases import listed

Record = dict[str, Any]

PRELOADED = "Preloaded history, not scored"

_REMEDIES = {
    "infrastructure_error": CAUSES["infrastructure_error"].remedy,
    "no_transcript": "Load a results file that holds the messages.",
    "no_gold": "Load a results file that lists this task's actions.",
    "calls_not_in_transcript": "The harness must log the agent's calls as tool calls.",
    "unreadable_arguments": "The harness must log each call's arguments as a JSON object.",
    "unknown_tool_type": (
        "To type {}: run `gd-sql tools --unknown tools.csv`, fill in tool_type, then run "
        "`gd-sql tools --load tools.csv`."
    ),
}
_CHECKS = {
    "DB": ("The database did not end as the gold has it", ""),
    "ACTION": ("A required action was not made", "This required action was not made: {}"),
    "ENV_ASSERTION": ("The final state was wrong", "This was not true of the final state: {}"),
    "COMMUNICATE": ("A required fact was not said", 'The agent never said "{}"'),
    "NL_ASSERTION": ("The judge found a statement untrue", "The judge found this untrue: {}"),
}
# The signs that follow from an earlier one about the same tool.
_FOLLOWING = ("wrong_arguments", "unwanted_write", "write_skipped", "user_step_missed")
_KINDS = {
    "wrong_arguments": "wrong arguments for gold {}",
    "repeat": "repeats gold {}, which was already taken",
    "outside_gold": "not in the gold",
}
_ORIGINS = {
    "user": "said by the user in message {}",
    "tool": "from the tool result in message {}",
    "not_found": "in no earlier message",
}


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
    return {
        "title": f"{task}{trial} of {c['run_name']}",
        "opening": _opening(c, cause),
        "cause": cause["cause"],
        "cause_label": cause["cause"] and CAUSES[cause["cause"]].label,
        "detail": cause["detail"],
        "remedy": remedy or None,
        "turning_point": cause["message_index"],
        "signs": _further_signs(signs),
        "facts": [*_facts(c, settings), *([shown_gold.WARNING] if was_shown_gold else [])],
        "ending": f"Ended: {ended or 'no reason recorded'}.",
    }


def _opening(c: Record, cause: Record) -> str:
    outcome = {"success": "This simulation succeeded", "failure": "This simulation failed"}.get(
        c["outcome"], "This simulation has no reward"
    )
    if reason := c["unscored_reason"]:
        tools = f" ({c['unknown_tools']})" if c["unknown_tools"] else ""
        return f"{outcome}. It is not scored: {plain('unscored_reason', reason)}{tools}."
    if cause["cause"]:
        detail = cause["detail"]
        if cause["cause"] == "cut_short" and detail:
            detail = plain("termination_reason", detail)
        return f"{outcome}. {explain(cause['cause'], detail)}"
    calls = (call for message in c["messages"] for call in message["calls"])
    if unwanted := dict.fromkeys(call["tool"] for call in calls if call["harm"] == "harmful"):
        return (
            f"{outcome}, although it holds a write that the gold does not: {listed(unwanted, 3)}."
        )
    if c["misaligned"]:
        return f"{outcome}. What is misaligned in it was rejected or harmless."
    return f"{outcome}."


def _further_signs(signs: list[Record]) -> list[str]:
    """Those about something new. A wrong write is also an omission, which need not be said."""
    named: set[str] = set()
    further = []
    for place, sign in enumerate(signs):
        names = set(re.findall(r"\w+", sign["detail"] or ""))
        if place and not (names and names <= named and sign["cause"] in _FOLLOWING):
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
    return f"Turning point: {CAUSES[cause].label}"


def check_label(check: Record) -> str:
    general, detailed = _CHECKS.get(check["kind"], (f"The {check['kind']} check failed", ""))
    return detailed.format(check["subject"]) if check["subject"] and detailed else general


def call_label(call: Record, user_gold_index: int | None) -> str | None:
    said = []
    if call["verdict"] == "aligned":
        said.append(f"Aligned with gold {call['gold_index']}")
    elif call["verdict"]:
        verdict = "Misaligned" if call["verdict"] == "misaligned" else "Left out by the rule"
        kind = _KINDS.get(call["kind"], "").format(call["gold_index"])
        said.append(f"{verdict}: {kind}" if kind else verdict)
    elif user_gold_index:
        said.append(f"The user's step, aligned with gold {user_gold_index}")
    if call["mistake"]:
        said.append(MISTAKES[call["mistake"]])
    if call["same_as_call"]:
        said.append(f"same as call {call['same_as_call']}")
    if call["is_rejected"]:
        said.append("rejected by the tool" if said else "Rejected by the tool")
    if call["harm"] == "harmless":
        said.append("harmless, as the effective rule aligns it")
    if call["step"]:
        gd = "" if call["gd"] is None else f", GD {call['gd']:.3f}"
        said.append(f"{'step' if said else 'Step'} {call['step']}{gd}")
    return "; ".join(said) or None


def diff_in_words(leaf: Record) -> Record:
    """A row of leaf_diffs, with what was sent and what was due as a reader sees them."""
    words = {key: leaf[key] for key in ("argument", "path", "difference", "is_harmless")}
    for side, column in (("sent", "call"), ("due", "gold")):
        at, origin = leaf[f"{column}_origin_index"], _ORIGINS.get(leaf[f"{column}_origin"])
        words |= {
            f"{column}_value": leaf[f"{column}_value"],
            side: leaf[f"{column}_value"] or "nothing",
            f"{side}_origin": origin and origin.format(at),
            f"{side}_at": at,
        }
    asides = {"order": ["only the order differs"], "type": ["the type differs"]}
    aside = asides.get(leaf["difference"], []) + (["harmless"] if leaf["is_harmless"] else [])
    return words | {"aside": ", ".join(aside) or None}


def omission_label(gold: Record) -> str:
    how = f"attempted by call {gold['call_index']}" if gold["call_index"] else "never attempted"
    if gold["is_needless"]:
        how += "; needless, as the benchmark found the database right without it"
    return f"Gold {gold['gold_index']} omitted{' by the user' if gold['is_users'] else ''}, {how}"
