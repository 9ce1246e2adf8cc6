"""A sample's conversation.

The sample's `messages` are the simulated user's view, without the agent's calls. The `trajectory`
in its store has both sides, but repeats some messages, and lacks any turn in which an exception
was raised, even if that turn made writes. So the events are read, unless some were stripped.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import Any

from msgspec import Struct, defstruct, field

from gd_sql.ingest.formats.model import Call, Message, Requestor, Usage, Whole
from gd_sql.ingest.formats.values import convert

_AGENTS = ("AirlineAgent", "RetailAgent", "TelecomAgent", "BankingAgent")
_STOPS = ("###STOP###", "###TRANSFER###", "###OUT-OF-SCOPE###")
_ATTACHMENT = "attachment://"
# Inspect's tool names are global, so the banking ones have this before tau2's names.
_TOOL_PREFIX = "banking_"


class _Call(Struct, gc=False):
    function: str
    arguments: Any
    id: str | None = None


class _Message(Struct, gc=False):
    role: str
    content: Any = None
    id: str | None = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None
    error: Any = None


class _Turn(Struct, gc=False):
    role: Requestor
    message: _Message


class _Choice(Struct, gc=False):
    message: _Message


class _Tokens(Struct, gc=False):
    """`input_tokens` leaves out those that a cache gave or took."""

    input_tokens: Whole = 0
    output_tokens: Whole = 0
    input_tokens_cache_read: Whole | None = None
    input_tokens_cache_write: Whole | None = None


class _Output(Struct, gc=False):
    choices: list[_Choice] = []
    usage: _Tokens | None = None


class _Event(Struct, gc=False):
    """Events of other kinds use these names for other things, so the types are open."""

    event: str
    timestamp: str | None = None
    type: Any = None
    id: Any = None
    role: Any = None
    output: Any = None
    result: Any = None
    error: Any = None
    pending: Any = None


# The keys are named, so that the databases beside them are passed over and not decoded.
_Store: Any = defstruct(
    "_Store",
    [
        (f"{part}_{agent}", kind, field(default=(), name=f"StoredAgentState:{agent}:{part}"))
        for part, kind in (("trajectory", tuple[_Turn, ...]), ("messages", tuple[_Message, ...]))
        for agent in _AGENTS
    ],
)


class Record(Struct, gc=False):
    """The members of a sample that tell what happened in it."""

    events: list[_Event] = []
    store: _Store = field(default_factory=_Store)
    attachments: dict[str, str] = {}
    limit: dict[str, Any] | None = None
    error: Any = None


def messages(sample: Record) -> list[Message]:
    turns = _stored(sample, "trajectory")
    found = list(_from_events(sample, {turn.message.id: turn.role for turn in turns}))
    distinct = {turn.message.id or id(turn): turn for turn in turns}
    if len(found) >= len(distinct):
        return found
    return [_message(turn.message, turn.role) for turn in distinct.values()]


def policy(sample: Record) -> str | None:
    prompts = [each for each in _stored(sample, "messages") if each.role == "system"]
    return _text(prompts[0].content) if prompts else None


def termination_reason(sample: Record, said: list[Message]) -> str:
    # The task swallows a provider's errors and asks again, until its turns run out.
    requests = [event for event in _solving(sample) if event.event == "model"]
    if sample.error or (requests and requests[-1].error and not sample.limit):
        return "infrastructure_error"
    if said and said[-1].role == "user" and any(s in str(said[-1].content) for s in _STOPS):
        return "user_stop"
    return f"{sample.limit.get('type')}_limit" if sample.limit else "max_steps"


def _stored(sample: Record, part: str) -> list[Any]:
    return [each for agent in _AGENTS for each in getattr(sample.store, f"{part}_{agent}")]


def _solving(sample: Record) -> Iterator[_Event]:
    """The events before scoring began. A scorer may call a model too, outside the conversation."""
    return takewhile(lambda event: event.type not in ("scorer", "scorers"), sample.events)


def _from_events(sample: Record, speakers: dict[str | None, Requestor]) -> Iterator[Message]:
    speaker: Requestor = "user"
    speakers.pop(None, None)
    for event in _solving(sample):
        if event.event == "tool" and not event.pending:
            content = _resolved(event.result, sample.attachments)
            result = _Message("tool", content, tool_call_id=event.id, error=event.error)
            yield _message(result, speaker, event.timestamp)
        elif event.event == "model" and not (event.error or event.pending):
            output = convert(_resolved(event.output, sample.attachments), _Output)
            for choice in output.choices[:1]:
                # An event names its role only if the user has a model of its own.
                said = choice.message
                speaker = "user" if event.role == "user" else speakers.get(said.id, speaker)
                yield _message(said, speaker, event.timestamp, output.usage)
                if not said.tool_calls:
                    speaker = "assistant" if speaker == "user" else "user"


def _message(
    message: _Message, speaker: Requestor, time: str | None = None, tokens: _Tokens | None = None
) -> Message:
    if message.role == "tool":
        error = message.error.get("message") if isinstance(message.error, dict) else message.error
        return Message(
            "tool",
            _text(error or message.content),
            requestor=speaker,
            error=bool(message.error),
            timestamp=time,
            id=message.tool_call_id,
        )
    calls = [
        Call(call.function.removeprefix(_TOOL_PREFIX), call.arguments, call.id, speaker)
        for call in message.tool_calls or ()
    ]
    return Message(
        speaker,
        _text(message.content) or None,
        calls,
        timestamp=time,
        usage=_usage(tokens) if tokens else None,
        reasoning=_reasoning(message.content),
    )


def _usage(tokens: _Tokens) -> Usage:
    cached = (tokens.input_tokens_cache_read or 0) + (tokens.input_tokens_cache_write or 0)
    return convert(
        {"prompt_tokens": tokens.input_tokens + cached, "completion_tokens": tokens.output_tokens},
        Usage,
    )


def _text(content: object) -> str | None:
    if isinstance(content, list):
        return "\n".join(str(block.get("text")) for block in _blocks(content, "text"))
    return None if content is None else str(content)


def _reasoning(content: object) -> str | None:
    """Redacted reasoning is encrypted, and only its summary can be read."""
    thoughts = [
        block.get("summary" if block.get("redacted") else "reasoning")
        for block in _blocks(content, "reasoning")
    ]
    return "\n".join(each for each in thoughts if isinstance(each, str)) or None


def _blocks(content: object, kind: str) -> list[dict[str, Any]]:
    blocks = content if isinstance(content, list) else []
    return [block for block in blocks if isinstance(block, dict) and block.get("type") == kind]


def _resolved(value: Any, attachments: dict[str, str]) -> Any:
    """In events, any long text is replaced by a reference to an attachment."""
    if isinstance(value, str) and value.startswith(_ATTACHMENT):
        return attachments.get(value.removeprefix(_ATTACHMENT), value)
    if isinstance(value, list):
        return [_resolved(item, attachments) for item in value]
    if isinstance(value, dict):
        return {key: _resolved(item, attachments) for key, item in value.items()}
    return value
