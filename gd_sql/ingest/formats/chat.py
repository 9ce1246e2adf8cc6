"""Any agent's conversation: `messages` in OpenAI's chat format, with the calls due in `gold`."""

from msgspec import Struct

from gd_sql.ingest.formats import openai
from gd_sql.ingest.formats.interface import Format
from gd_sql.ingest.formats.model import (
    Action,
    Entry,
    EvaluationCriteria,
    Id,
    Message,
    RewardInfo,
    RunFacts,
    Simulation,
    Task,
    Whole,
)
from gd_sql.ingest.limits import Unreadable

_ROLES = ("system", "user", "assistant", "tool")
_BLOCKS = ("text", "refusal", "thinking", "reasoning", "image_url", "input_audio", "file")


class _Log(Struct, gc=False):
    messages: list[openai.ChatMessage]
    gold: list[Action] | None
    id: Id | None = None
    task_id: Id | None = None
    trial: Whole | None = None
    reward: float | bool | None = None
    termination_reason: str | None = None
    domain: str | None = None
    model: str | None = None


def _entry(log: _Log) -> Entry:
    messages = openai.messages(log.messages)
    for number, message in enumerate(messages, 1):
        if stranger := _of_another_format(message):
            raise Unreadable(
                f"message {number} has {stranger}, so it is not in OpenAI's chat format. "
                "Put calls in `tool_calls`, and their results in messages of the role `tool`"
            )
    simulation = Simulation(
        id=log.id,
        task_id=log.task_id,
        trial=log.trial,
        termination_reason=log.termination_reason,
        reward_info=RewardInfo(None if log.reward is None else float(log.reward)),
        messages=messages,
        policy=openai.policy(messages),
    )
    task = Task(evaluation_criteria=EvaluationCriteria(log.gold))
    return Entry(simulation, task, RunFacts(domain=log.domain, agent_model=log.model))


def _of_another_format(message: Message) -> str | None:
    """Read as they are, other providers' calls would pass for text, and so for omissions."""
    if message.role not in _ROLES:
        return f"the role `{message.role[:40]}`"
    if message.role != "tool" and isinstance(message.content, list):
        for block in message.content:
            if isinstance(block, dict) and (kind := block.get("type")) not in _BLOCKS:
                return f"a content block of the type `{str(kind)[:40]}`"
    return None


FORMAT = Format(
    name="chat",
    title="a chat log",
    needs=("messages", "gold"),
    usual=("task_id", "trial", "reward", "domain", "model"),
    record=_Log,
    convert=_entry,
    joins_folder=True,
)
