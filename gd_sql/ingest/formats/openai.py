"""Messages in OpenAI's chat format, which several formats hold."""

from typing import Any

from msgspec import Struct

from gd_sql.ingest.formats.model import Call, Content, Message
from gd_sql.ingest.formats.values import text_or_none

_ROLES = {"developer": "system", "function": "tool"}


class _Function(Struct, gc=False):
    name: str
    arguments: Any


class _Call(Struct, gc=False):
    function: _Function
    id: str | None = None


class ChatMessage(Struct, gc=False):
    role: str
    content: Content = None
    tool_calls: list[_Call] | None = None
    tool_call_id: Any = None
    function_call: _Function | None = None  # OpenAI's older form of `tool_calls`.
    reasoning_content: Any = None
    reasoning: Any = None
    error: Any = None


def messages(chat: list[ChatMessage]) -> list[Message]:
    return [
        Message(
            _ROLES.get(message.role, message.role),
            message.content,
            _calls(message),
            error=message.error is True,
            reasoning=message.reasoning_content or message.reasoning,
            id=message.tool_call_id,
        )
        for message in chat
    ]


def policy(said: list[Message]) -> str | None:
    """The agent's policy is the system prompt, if the conversation opens with one."""
    return text_or_none(said[0].content) if said and said[0].role == "system" else None


def _calls(message: ChatMessage) -> list[Call]:
    if function := None if message.tool_calls else message.function_call:
        return [Call(function.name, function.arguments)]
    return [Call(c.function.name, c.function.arguments, c.id) for c in message.tool_calls or ()]
