"""Voice conversations: ticks, or the chunks that they were flattened to, as plain messages."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gd_sql.ingest.formats.model import Message, Simulation, Tick


def transcript(simulation: Simulation) -> list[Message]:
    """The conversation, with each call once and speech merged into utterances."""
    messages = simulation.messages or []
    if simulation.ticks:
        chunks = list(_chunks(simulation.ticks))
        if _count_calls(chunks) >= _count_calls(messages):
            return _merge(chunks)
    is_voice = simulation.ticks or simulation.mode == "full_duplex"
    # A silent message shows that these are chunks, and not utterances merged already.
    if is_voice and any(m.role != "tool" and not m.content and not m.tool_calls for m in messages):
        return _merge(_in_tick_order(messages))
    return messages


def _in_tick_order(chunks: list[Message]) -> list[Message]:
    """Undo the sorting by time, which may put either speaker of a tick first."""
    seen: Counter[str] = Counter()
    places = []
    for chunk in chunks:
        seen[chunk.role] += 1
        is_user = chunk.role == "user"
        places.append((seen["user" if is_user else "assistant"], is_user))
    if seen["user"] != seen["assistant"]:  # Then they are not one chunk each per tick.
        return chunks
    return [chunks[index] for index in sorted(range(len(chunks)), key=places.__getitem__)]


def _count_calls(messages: list[Message]) -> int:
    return sum(len(message.tool_calls or ()) for message in messages)


def _chunks(ticks: list[Tick]) -> Iterator[Message]:
    for tick in ticks:
        for role, chunk, calls, results in (
            ("assistant", tick.agent_chunk, tick.agent_tool_calls, tick.agent_tool_results),
            ("user", tick.user_chunk, tick.user_tool_calls, tick.user_tool_results),
        ):
            chunk = chunk or Message(role, timestamp=tick.timestamp)
            chunk.tool_calls = calls or chunk.tool_calls
            yield chunk
            for result in results or ():
                result.requestor = "user" if role == "user" else "assistant"
                yield result


def _merge(chunks: Iterable[Message]) -> list[Message]:
    """An utterance ends with a call by its speaker, or when the other speaks into its silence."""
    merged: list[Message] = []
    speech: list[list[str]] = []
    open_utterances: dict[str, int] = {}
    silent: set[str] = set()
    for chunk in chunks:
        role = chunk.role
        if role == "tool" or chunk.tool_calls or not isinstance(chunk.content, str | None):
            open_utterances.pop(role, None)
            merged.append(chunk)
            speech.append([])
        elif not chunk.content:
            silent.add(role)
        else:
            silent.discard(role)
            for other in silent:
                open_utterances.pop(other, None)
            if role not in open_utterances:
                open_utterances[role] = len(merged)
                merged.append(chunk)
                speech.append([])
            speech[open_utterances[role]].append(chunk.content)
    for message, pieces in zip(merged, speech, strict=True):
        if pieces:
            message.content = "".join(pieces)
    return merged
