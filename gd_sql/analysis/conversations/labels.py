"""The labels of a transcript's checks, calls, differing values and omissions."""

from gd_sql.analysis.words.causes import MISTAKES
from gd_sql.store.table import Record

_CHECKS = {
    "DB": ("The database did not end as the gold has it", ""),
    "ACTION": (
        "The benchmark did not credit a required action",
        "The benchmark did not credit this action: {}",
    ),
    "ENV_ASSERTION": ("The final state was wrong", "This was not true of the final state: {}"),
    "COMMUNICATE": ("A required fact was not said", 'The agent never said "{}"'),
    "NL_ASSERTION": ("The judge found a statement untrue", "The judge found this untrue: {}"),
}
_KINDS = {
    "wrong_arguments": "wrong arguments for gold {}",
    "repeat": "repeats gold {}, which was already taken",
    "outside_gold": "not in the gold",
}
_ORIGINS = {
    "user": "said by the user in message {}",
    "tool": "from the tool result in message {}",
    "not_found": "not from the user or a tool",
}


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
