"""Two conversations of one task, aligned call by call."""

import json
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from gd_sql.analysis.words.phrases import counted, listed
from gd_sql.store.table import Record

Pair = tuple[Record | None, Record | None]


def calls_of(conversation: Record) -> list[Record]:
    return [call for message in conversation["messages"] for call in message["calls"]]


def align(conversation: Record, other: Record) -> Record:
    """`rows` pair the calls, reads included. `parting` is the first row in which they differ."""
    pairs = list(_paired(calls_of(conversation), calls_of(other)))
    rows = [_row(*pair) for pair in pairs]
    differing = [place for place, row in enumerate(rows) if row["state"] != "same"]
    if differing:
        sentence = _parting(differing[0], *pairs[differing[0]])
        writes = [place for place in differing if any(c and c["verdict"] for c in pairs[place])]
        if writes and writes[0] != differing[0]:
            sentence += f" Their writes first differ where {_contrast(*pairs[writes[0]])}."
    elif rows:
        sentence = f"They make the same {counted(len(rows), 'call')}, and differ only in words."
    else:
        sentence = "Neither makes a call, so they differ only in words."
    if conversation["gold"] != other["gold"]:
        sentence += " Their gold differs, so what passes in one may not pass in the other."
    return {"sentence": sentence, "parting": differing[0] if differing else None, "rows": rows}


def _paired(ours: list[Record], theirs: list[Record], keys: int = 3) -> Iterator[Pair]:
    """Pair the equal calls, and then, in the stretches between them, the calls of one tool.

    `keys` is how many of requestor, tool and arguments must agree. A lone call pairs with None.
    """
    left, right = (
        [(call["requestor"], call["tool"], call["arguments"])[:keys] for call in calls]
        for calls in (ours, theirs)
    )
    for tag, a, a_end, b, b_end in SequenceMatcher(None, left, right, False).get_opcodes():
        if tag == "equal":
            yield from zip(ours[a:a_end], theirs[b:b_end], strict=True)
        elif tag == "replace" and keys == 3:
            yield from _paired(ours[a:a_end], theirs[b:b_end], keys=2)
        else:
            yield from ((call, None) for call in ours[a:a_end])
            yield from ((None, call) for call in theirs[b:b_end])


@lru_cache(4096)
def _differing_arguments(ours: str, theirs: str) -> tuple[str, ...]:
    a, b = json.loads(ours), json.loads(theirs)
    if not isinstance(a, dict) or not isinstance(b, dict):
        return ("arguments",) if a != b else ()
    return tuple(key for key in sorted(a | b) if key not in a or key not in b or a[key] != b[key])


def _differences(ours: Record, theirs: Record) -> str:
    if ours["arguments"] == theirs["arguments"]:
        return ""
    return listed(_differing_arguments(ours["arguments"], theirs["arguments"]), 4)


def _row(ours: Record | None, theirs: Record | None) -> Record:
    if ours and theirs:
        differences = _differences(ours, theirs)
        state, label = ("differs", f"Differs in {differences}") if differences else ("same", "Same")
    else:
        state, label = (
            ("left_only", "Only in this") if ours else ("right_only", "Only in the other")
        )
    return {
        "left": ours and ours["call_index"],
        "right": theirs and theirs["call_index"],
        "state": state,
        "label": label,
    }


def _parting(same: int, ours: Record | None, theirs: Record | None) -> str:
    when = f"after {counted(same, 'call')} in common" if same else "at their first call"
    return f"They part {when}, where {_contrast(ours, theirs)}."


def _contrast(ours: Record | None, theirs: Record | None) -> str:
    if ours and theirs:
        return f"both call {ours['tool']} but differ in {_differences(ours, theirs)}"
    call = ours or theirs or {}
    who = "this one" if ours else "the other"
    if call["requestor"] == "user":
        who = "this one's user" if ours else "the other's user"
    return f"only {who} calls {call['tool']}"
