"""Single values as the tables hold them: times and text."""

from datetime import UTC, datetime
from typing import Any

from gd_sql.ingest.formats.model import RawData
from gd_sql.ingest.limits import Unreadable
from gd_sql.ingest.rows.arguments import json_text


def parse_time(text: str | None) -> datetime | None:
    if not text:
        return None
    try:
        time = datetime.fromisoformat(text)
        return time if time.tzinfo is None else time.astimezone(UTC).replace(tzinfo=None)
    except (ValueError, OverflowError):
        raise Unreadable(f"the time {text[:40]!r} is not in ISO 8601 form") from None


def flatten_content(content: object) -> str | None:
    """Text, from the list of content blocks that some providers give in its place."""
    if content is None or isinstance(content, str):
        return content
    if isinstance(content, list) and (text := _joined(content, "text")):
        return text
    return json_text(content)


def reasoning_in(raw: object) -> str | None:
    """The model's reasoning in a provider's response."""
    while raw:
        if type(raw) is list:
            raw = raw[0]
        elif type(raw) is not RawData:
            break
        elif raw.reasoning_content and type(raw.reasoning_content) is str:
            return raw.reasoning_content
        elif type(raw.thinking_blocks) is list:
            return _joined(raw.thinking_blocks, "thinking")
        else:
            raw = raw.message or raw.choices
    return None


def _joined(blocks: list[Any], field: str) -> str | None:
    texts = (block.get(field) for block in blocks if isinstance(block, dict))
    return "\n".join(text for text in texts if isinstance(text, str)) or None
