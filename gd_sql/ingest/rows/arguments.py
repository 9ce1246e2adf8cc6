"""Calls and gold actions as columns, with arguments in a form that SQL can compare as text."""

import json
import math
from collections.abc import Sequence
from itertools import accumulate, compress, count, pairwise
from typing import Any

import msgspec

from gd_sql.ingest import limits
from gd_sql.ingest.formats.model import Action, Call
from gd_sql.ingest.formats.values import decode, id_text
from gd_sql.ingest.limits import Unreadable
from gd_sql.store.fingerprints import stable_hash

Columns = dict[str, list[Any]]

# Each dispatcher, and the argument that names the tool inside it.
DISPATCHERS = {
    "call_discoverable_agent_tool": "agent_tool_name",
    "call_discoverable_user_tool": "discoverable_tool_name",
}
# Holds arguments that are no JSON object. With no key at all they would match any gold.
UNPARSED = "(unparsed)"

_encoder = msgspec.json.Encoder(order="sorted")
# Once digits are dropped, a value that starts with t, f, n, . or e is true, false, a fraction or
# null, which is also how NaN is written. Marking them so is quicker than searching with a pattern.
_AS_MARKS = bytes.maketrans(b",[tfn.e", b"::!!!!!"), b"-0123456789"


def spans(counts: Sequence[int]) -> list[slice]:
    return [slice(*ends) for ends in pairwise(accumulate(counts, initial=0))]


def action_columns(actions: Sequence[Call] | Sequence[Action], side: str) -> Columns:
    """The columns that calls and gold share. `side` says which these are."""
    names = [action.name for action in actions]
    values = [a.arguments if type(a.arguments) is dict else _parsed(a.arguments) for a in actions]
    lines = _encoder.encode_lines(values)
    written = lines.splitlines()
    tools = names.copy()
    canonical: list[bytes | None] = [None] * len(names)
    inner, canonical_inner = canonical.copy(), canonical.copy()
    for row in _may_respell(lines) | _may_be_too_deep(written):
        written[row], canonical[row] = _spellings(values[row], side)
    for row in compress(count(), map(DISPATCHERS.get, names)):
        name = names[row]
        if isinstance(tool := values[row].get(DISPATCHERS[name]), str):
            tools[row] = tool
            inner[row], canonical_inner[row] = _spellings(_unwrapped(name, values[row]), side)
    return {
        "name": names,
        "tool": tools,
        "arguments": written,
        "canonical_arguments": canonical,
        "inner_arguments": inner,
        "canonical_inner_arguments": canonical_inner,
    }


def gold_columns(lists: Sequence[Sequence[Action] | None]) -> tuple[Columns, list[int | None]]:
    """The gold lists' rows, and for each list a hash that is equal if they demand the same."""
    counts = [len(actions or ()) for actions in lists]
    if max(counts, default=0) > limits.MAX_GOLD_ACTIONS:
        raise Unreadable(
            f"a gold list has {max(counts):,} actions, and the limit is {limits.MAX_GOLD_ACTIONS:,}"
        )
    actions = [action for each in lists for action in each or ()]
    columns: Columns = {
        "gold_index": [index for length in counts for index in range(1, length + 1)],
        "action_id": [id_text(action.action_id) for action in actions],
        "requestor": [action.requestor or "assistant" for action in actions],
        "compare_args": [action.compare_args for action in actions],
        **action_columns(actions, "gold"),
    }
    spellings = ("canonical_inner_arguments", "inner_arguments", "canonical_arguments", "arguments")
    texts = [
        a or b or c or d for a, b, c, d in zip(*map(columns.__getitem__, spellings), strict=True)
    ]
    demands = list(
        zip(columns["requestor"], columns["compare_args"], columns["tool"], texts, strict=True)
    )
    return columns, [
        None if each is None else stable_hash(demands[span])
        for each, span in zip(lists, spans(counts), strict=True)
    ]


def json_text(value: object) -> str:
    return _encoder.encode(value).decode()


def _parsed(value: Any) -> dict[str, Any]:
    if isinstance(value, str):
        try:
            value = decode(value, object, is_arguments=True)
        except Unreadable:
            return {UNPARSED: value}
    return value if isinstance(value, dict) else {UNPARSED: value}


def _unwrapped(dispatcher: str, arguments: dict[str, Any]) -> dict[str, Any]:
    inner = {} if arguments.get("arguments") is None else _parsed(arguments["arguments"])
    extra = arguments.keys() - {DISPATCHERS[dispatcher], "arguments"}
    return inner | {f"({dispatcher}) {key}": arguments[key] for key in extra}


def _may_respell(lines: bytes) -> set[int]:
    marked = lines.translate(*_AS_MARKS).decode("latin-1").split("\n")
    return {row for row, marks in enumerate(marked) if ":!" in marks}


def _may_be_too_deep(written: list[bytes]) -> set[int]:
    deepest = limits.MAX_ARGUMENT_DEPTH
    return {
        row
        for row, text in enumerate(written)
        if len(text) > 2 * deepest and text.count(b"[") + text.count(b"{") > deepest
    }


def _spellings(arguments: dict[str, Any], side: str) -> tuple[bytes, bytes | None]:
    """The JSON as written, and its canonical form if that is different."""
    written = _encoder.encode(arguments)
    if b"null" in written:
        written = _encoder.encode(_respelled(arguments, side, 1, is_canonical=False))
    canonical = _encoder.encode(_respelled(arguments, side, 1, is_canonical=True))
    return written, None if canonical == written else canonical


def _respelled(value: Any, side: str, depth: int, *, is_canonical: bool) -> Any:
    """A number that is not finite becomes text that names its side, so it never equals gold.

    In the canonical form, values that Python holds equal (1, 1.0, true) become the same value.
    """
    if isinstance(value, dict | list | tuple):
        if depth > limits.MAX_ARGUMENT_DEPTH:
            raise Unreadable(
                f"arguments are nested more deeply than the limit of {limits.MAX_ARGUMENT_DEPTH}"
            )
        items = value.values() if isinstance(value, dict) else value
        done = [_respelled(item, side, depth + 1, is_canonical=is_canonical) for item in items]
        return dict(zip(value, done, strict=True)) if isinstance(value, dict) else done
    if isinstance(value, float) and not math.isfinite(value):
        return f"({json.dumps(value)} in {side})"
    is_whole = isinstance(value, bool) or (isinstance(value, float) and value.is_integer())
    return int(value) if is_canonical and is_whole else value
