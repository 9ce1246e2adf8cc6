"""One conversation as `gd-sql show` prints it."""

from collections.abc import Iterator
from typing import Any

from gd_sql.present.text import exact, printable, printable_lines, readable, sparkline

_RESULT_LENGTH = 200
_INDENT = " " * 15


def transcript(
    conversation: dict[str, Any], settings: str, blocks: str, *, reasoning: bool, full: bool
) -> str:
    lines = [*_heading(conversation, settings, blocks), ""]
    if conversation["instructions"]:
        lines += [*_labelled("     task", conversation["instructions"]), ""]
    for message in conversation["messages"]:
        lines += _message(message, reasoning=reasoning, full=full)
    lines += ["", *_ending(conversation)]
    if reasoning and not any(message["reasoning"] for message in conversation["messages"]):
        lines.append("The file holds no reasoning for this simulation.")
    return "\n".join(lines) + "\n"


def _heading(c: dict[str, Any], settings: str, blocks: str) -> Iterator[str]:
    yield printable(f"Simulation {c['simulation_id']}, position {c['position']} of {c['run_name']}")
    yield printable(
        f"Domain {exact(c['domain'])}, task {exact(c['task_id'])}, trial {exact(c['trial'])}: "
        f"{c['outcome']} (reward {exact(c['reward'])})"
    )
    if c["unscored_reason"]:
        yield printable(f"Not scored: {c['unscored_reason']}")
        if c["unknown_tools"]:
            yield printable(f"Type {c['unknown_tools']} with `gd-sql tools --unknown tools.csv`.")
        return
    yield (
        f"Writes: {c['aligned']} aligned, {c['misaligned']} misaligned. "
        f"Gold writes: {c['omitted']} of {c['gold_writes']} omitted."
    )
    yield (
        f"Mean GD {readable(c['gd_mean'])}, omission rate {readable(c['omission_rate'])}, "
        f"total drift {readable(c['total_drift'])} ({settings})"
    )
    if c["gd_series"]:
        yield f"GD by step: {sparkline(c['gd_series'], blocks)}"


def _labelled(label: str, text: str) -> list[str]:
    first, *rest = printable_lines(text.strip())
    return [f"{printable(label):<14} {first}", *(f"{_INDENT}{line}".rstrip() for line in rest)]


def _message(message: dict[str, Any], *, reasoning: bool, full: bool) -> Iterator[str]:
    label = f"{message['message_index']:>4} {message['role']}"
    if reasoning and message["reasoning"]:
        yield from _labelled("     reasoning", message["reasoning"])
    content = message["content"] or ""
    if message["role"] in ("tool", "system") and not full:
        cut = " ..." if len(content) > _RESULT_LENGTH else ""
        content = " ".join(content[:_RESULT_LENGTH].split()) + cut
    if content or not message["calls"]:
        yield from _labelled(label, content)
    for call in message["calls"]:
        yield from _labelled(
            label, f"call {call['call_index']}: {call['tool']} {call['arguments']}"
        )
        yield from (printable(f"{_INDENT}{line}") for line in _verdict(call))


def _verdict(call: dict[str, Any]) -> Iterator[str]:
    facts = []
    if call["verdict"]:
        facts.append(call["verdict"].upper().replace("_", " "))
    if call["kind"]:
        facts.append(call["kind"].replace("_", " "))
    if call["gold_index"]:
        facts.append(
            f"{'' if call['verdict'] == 'aligned' else 'nearest '}gold {call['gold_index']}"
        )
    if call["same_as_call"]:
        facts.append(f"same as call {call['same_as_call']}")
    if call["is_rejected"]:
        facts.append("rejected")
    if call["step"]:
        facts.append(f"step {call['step']}, GD {readable(call['gd'])}")
    if facts:
        yield ">> " + ", ".join(facts)
    for diff in call["diffs"]:
        sent, due = (diff[side] or "(none)" for side in ("call_value", "gold_value"))
        yield f"   {diff['argument']} ({diff['difference']}): {sent}, gold {due}"


def _ending(conversation: dict[str, Any]) -> Iterator[str]:
    for gold in conversation["omissions"]:
        how = f"attempted by call {gold['call_index']}" if gold["call_index"] else "never attempted"
        yield printable(
            f"OMITTED gold {gold['gold_index']}, {how}: {gold['tool']} {gold['arguments']}"
        )
    yield printable(f"Ended: {conversation['termination_reason'] or 'no reason recorded'}")
    if conversation["last_user_message"]:
        yield from _labelled("Last from user", conversation["last_user_message"])
