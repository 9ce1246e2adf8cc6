"""Calls and gold actions as rows, with arguments in a form that SQL can compare as text."""

import re
from typing import Any

import msgspec

from gd_sql.ingest.formats import limits
from gd_sql.ingest.formats.limits import Unreadable
from gd_sql.ingest.formats.tau2 import Action
from gd_sql.ingest.formats.values import optional_text, stable_hash

Row = tuple[Any, ...]

# Each dispatcher, and the argument that names the tool inside it.
DISPATCHERS = {
    "call_discoverable_agent_tool": "agent_tool_name",
    "call_discoverable_user_tool": "discoverable_tool_name",
}
# Holds arguments that are no JSON object. With no key at all they would match any gold.
UNPARSED = "(unparsed)"

_encode = msgspec.json.Encoder(order="sorted").encode
_may_respell = re.compile(rb"[:,\[](?:[tf]|-?\d+[.e])").search


def action_columns(name: str, arguments: dict[str, Any] | str) -> Row:
    """name, tool, arguments, canonical_arguments, inner_arguments, canonical_inner_arguments."""
    if isinstance(arguments, str):
        arguments = _parse(arguments)
    written, canonical = _spellings(arguments)
    if name not in DISPATCHERS or not isinstance(tool := arguments.get(DISPATCHERS[name]), str):
        return name, name, written, canonical, None, None
    inner = _parse(arguments.get("arguments"))
    for key in arguments.keys() - {DISPATCHERS[name], "arguments"}:
        inner = {**inner, f"({name}) {key}": arguments[key]}
    return name, tool, written, canonical, *_spellings(inner)


def gold_rows(actions: list[Action]) -> tuple[list[Row], int]:
    """The rows of a gold list, and a hash that is equal for lists that demand the same."""
    rows = [
        (
            index,
            optional_text(action.action_id),
            action.requestor or "assistant",
            action.compare_args,
            *action_columns(action.name, action.arguments),
        )
        for index, action in enumerate(actions, 1)
    ]
    demands = [
        (requestor, compare_args, tool, [text for text in spellings if text][-1])
        for _, _, requestor, compare_args, _, tool, *spellings in rows
    ]
    return rows, stable_hash(demands)


def _parse(value: Any) -> dict[str, Any]:
    if value is None:
        return {}
    if isinstance(value, str):
        try:
            value = msgspec.json.decode(value)
        except (msgspec.DecodeError, RecursionError):
            return {UNPARSED: value}
    return value if isinstance(value, dict) else {UNPARSED: value}


def _spellings(arguments: dict[str, Any]) -> tuple[bytes, bytes | None]:
    """The JSON as written, and its canonical form if that is different."""
    written = _encode(arguments)
    is_shallow = len(written) <= 2 * limits.MAX_ARGUMENT_DEPTH or (
        written.count(b"[") + written.count(b"{") <= limits.MAX_ARGUMENT_DEPTH
    )
    if is_shallow and not _may_respell(written):
        return written, None
    canonical = _encode(_canonical(arguments, 1))
    return written, None if canonical == written else canonical


def _canonical(value: Any, depth: int) -> Any:
    """Values that Python holds equal (1, 1.0, true) become the same value."""
    if isinstance(value, dict | list):
        if depth > limits.MAX_ARGUMENT_DEPTH:
            raise Unreadable(
                f"arguments are nested more deeply than the limit of {limits.MAX_ARGUMENT_DEPTH}"
            )
        if isinstance(value, list):
            return [_canonical(item, depth + 1) for item in value]
        return {key: _canonical(item, depth + 1) for key, item in value.items()}
    if isinstance(value, bool) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    return value
