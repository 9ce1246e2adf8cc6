"""Messages in OpenAI's chat format, which several formats hold."""

from typing import Any

from msgspec import Struct

from gd_sql.ingest.formats.model import Call, Content, Message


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
    reasoning_content: Any = None


def messages(chat: list[ChatMessage]) -> list[Message]:
    return [
        Message(
            message.role,
            message.content,
            [Call(c.function.name, c.function.arguments, c.id) for c in message.tool_calls or ()],
            reasoning=message.reasoning_content,
            id=message.tool_call_id,
        )
        for message in chat
    ]
