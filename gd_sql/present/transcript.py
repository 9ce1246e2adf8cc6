"""A conversation as lines, each with a tone. The terminal and notebooks lay out the same lines."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from gd_sql.analysis.conversations.alignment import align, calls_of
from gd_sql.present.text import sparkline
from gd_sql.store.table import Record

Tone = Literal["plain", "strong", "quiet", "good", "bad", "mark"]

_RESULT_LENGTH = 200
_JSON_PIECE = re.compile(r'"(?:[^"\\]|\\.)*+"|[,:]')
_TONES: dict[str | None, Tone] = {"aligned": "good", "misaligned": "bad"}
_SIGNS = {"same": "=", "differs": "!", "left_only": "<", "right_only": ">"}


class Line(NamedTuple):
    """`label` goes in the margin. A line with none takes the whole width."""

    text: str
    label: str | None = None
    tone: Tone = "plain"


_BLANK = Line("")


def transcript(c: Record, blocks: str, *, reasoning: bool, full: bool) -> Iterator[Line]:
    yield from _heading(c)
    if c["gd_series"]:
        yield Line(f"GD by step: {sparkline(c['gd_series'], blocks)}")
    yield from _diagnosis(c)
    if c["instructions"]:
        yield from (_BLANK, Line(c["instructions"], "task", "quiet"))
    yield _BLANK
    for message in c["messages"]:
        yield from _message(message, reasoning=reasoning, full=full)
    yield _BLANK
    yield from _omissions(c)
    yield Line(c["ending"])
    if c["last_user_message"]:
        yield Line(c["last_user_message"], "Last from user")
    if reasoning and not any(message["reasoning"] for message in c["messages"]):
        yield Line("The file holds no reasoning for this simulation.", tone="quiet")
    if not full and any(map(_is_long_result, c["messages"])):
        cut = f"Tool results are cut at {_RESULT_LENGTH} characters. `--full` shows them whole."
        yield Line(cut, tone="quiet")
    # By now the opening has scrolled away.
    yield Line(c["opening"], tone="strong")


def side_by_side(c: Record, other: Record) -> Iterator[Line]:
    alignment = align(c, other)
    yield Line(alignment["sentence"], tone="strong")
    yield _BLANK
    for label, each in (("This", c), ("The other", other)):
        yield Line(f"{each['title']} (simulation {each['simulation_id']})", label)
        yield Line(each["opening"], "")
    yield from (_BLANK, Line("call", "this  other", "quiet"))
    ours, theirs = calls_of(c), calls_of(other)
    for place, row in enumerate(alignment["rows"]):
        if place == alignment["parting"]:
            yield Line("They part here", "", "mark")
        left, right, sign = row["left"], row["right"], _SIGNS[row["state"]]
        if row["state"] == "differs":
            yield from _aligned_call(ours[left - 1], f"{left:>4}        {sign}", is_ours=True)
            yield from _aligned_call(theirs[right - 1], f"{right:>11} {sign}", is_ours=False)
            yield Line(row["label"], "", "quiet")
        else:
            call = ours[left - 1] if left else theirs[right - 1]
            label = f"{left or '':>4} {right or '':>6} {sign}"
            yield from _aligned_call(call, label, is_ours=bool(left))
    yield _BLANK
    yield from _omissions(c)
    key = (
        "= the same call, ! the same tool with other arguments, < only in this, > only in the other"
    )
    yield Line(key, tone="quiet")


def _heading(c: Record) -> Iterator[Line]:
    yield Line(c["opening"], tone="strong")
    if c["remedy"]:
        yield Line(c["remedy"])
    yield _BLANK
    yield Line(c["title"], tone="strong")
    yield from map(Line, c["facts"])


def _diagnosis(c: Record) -> Iterator[Line]:
    if c["turning_point"]:
        yield Line(c["turning_words"], "Turning point")
        for call in c["messages"][c["turning_point"] - 1]["calls"]:
            if call["verdict"] == "misaligned":
                yield from _verdict(call, f"     call {call['call_index']}")
    for check in c["failed_checks"]:
        yield Line(check["label"], "Failed check", "bad")
        if check["justification"] and check["kind"] == "NL_ASSERTION":
            yield Line(check["justification"], "", "quiet")
    yield from (Line(sign, "Also") for sign in c["signs"])


def _is_long_result(message: Record) -> bool:
    return message["role"] in ("tool", "system") and len(message["content"] or "") > _RESULT_LENGTH


def _message(message: Record, *, reasoning: bool, full: bool) -> Iterator[Line]:
    label = f"{message['message_index']:>4} {message['role']}"
    yield from (Line(mark, "", "mark") for mark in message["marks"])
    if reasoning and message["reasoning"]:
        yield Line(message["reasoning"], "     reasoning", "quiet")
    content = message["content"] or ""
    if not full and _is_long_result(message):
        content = " ".join(content[:_RESULT_LENGTH].split()) + " ..."
    if content or not message["calls"]:
        yield Line(content, label, "plain" if message["role"] in ("user", "assistant") else "quiet")
    for call in message["calls"]:
        yield Line(f"call {call['call_index']}: {_called(call)}", label)
        yield from _verdict(call)


def _called(action: Record) -> str:
    """With a space after each comma and colon of its JSON, where a line can break."""
    spaced = _JSON_PIECE.sub(lambda found: found[0] + " " * (found[0] in ",:"), action["arguments"])
    return f"{action['tool']} {spaced}"


def _aligned_call(call: Record, label: str, *, is_ours: bool) -> Iterator[Line]:
    caller = "the user: " if call["requestor"] == "user" else ""
    yield Line(f"{caller}{_called(call)}", label)
    if is_ours:
        yield from _verdict(call)


def _verdict(call: Record, margin: str = "") -> Iterator[Line]:
    tone = _TONES.get(call["verdict"], "quiet")
    if call["label"]:
        yield Line(f">> {call['label']}", margin, tone)
    for diff in call["diffs"]:
        sent, due = (
            diff[side] + (f" ({diff[f'{side}_origin']})" if diff[f"{side}_origin"] else "")
            for side in ("sent", "due")
        )
        aside = f"; {diff['aside']}" if diff["aside"] else ""
        yield Line(f">>   {diff['path']}: sent {sent}, due {due}{aside}", "", tone)


def _omissions(c: Record) -> Iterator[Line]:
    for gold in c["omissions"]:
        yield Line(f"{gold['label']}: {_called(gold)}", tone="bad")
