"""tau-bench v1 results, converted to tau2's shape."""

from typing import Any

import msgspec
from msgspec import Struct

from gd_sql.ingest.formats import tau2
from gd_sql.ingest.formats.header import EvaluationCriteria, Task, UserScenario
from gd_sql.ingest.formats.values import optional_text

_RESULT_PREFIX = "API output:"
_SPEECH = "respond"


class _Function(Struct, gc=False):
    name: str
    arguments: dict[str, Any] | str


class _Call(Struct, gc=False):
    function: _Function
    id: str | None = None


class _Message(Struct, gc=False):
    role: str
    content: tau2.Content = None
    tool_calls: list[_Call] | None = None
    reasoning_content: Any = None


class _Action(Struct, gc=False):
    name: str
    kwargs: dict[str, Any]


class _Task(Struct, gc=False):
    actions: list[_Action] | None = None
    instruction: str | None = None


class _Info(Struct, gc=False):
    task: _Task | None = None
    error: Any = None
    user_cost: float | None = None


class Result(Struct, gc=False):
    traj: list[_Message] | None
    task_id: str | tau2.Whole | None = None
    trial: tau2.Whole | None = None
    reward: float | None = None
    info: _Info | None = None


class _TextAction(Struct, gc=False):
    name: str
    arguments: Any


def convert(result: Result) -> tuple[tau2.Simulation, Task | None]:
    """The simulation, and the task that it carries."""
    info = result.info or _Info()
    simulation = tau2.Simulation(
        task_id=result.task_id,
        trial=result.trial,
        termination_reason=None if info.error is None else "infrastructure_error",
        user_cost=info.user_cost,
        reward_info=tau2.RewardInfo(reward=result.reward),
        messages=_messages(result.traj or []),
    )
    if result.task_id is not None and result.trial is not None:
        simulation.id = f"task-{simulation.task_id}-trial-{simulation.trial}"
    if info.task is None:
        return simulation, None
    gold = None
    if info.task.actions is not None:
        gold = [tau2.Action(a.name, a.kwargs) for a in info.task.actions if a.name != _SPEECH]
    return simulation, Task(
        id=optional_text(simulation.task_id),
        user_scenario=UserScenario(instructions=info.task.instruction),
        evaluation_criteria=EvaluationCriteria(gold),
    )


def _messages(trajectory: list[_Message]) -> list[tau2.Message]:
    messages = [
        tau2.Message(
            message.role,
            message.content,
            [
                tau2.Call(c.function.name, c.function.arguments, c.id)
                for c in message.tool_calls or ()
            ],
            reasoning=message.reasoning_content,
        )
        for message in trajectory
    ]
    if not any(message.tool_calls for message in messages):
        _read_calls_from_text(messages)
    return messages


def _read_calls_from_text(messages: list[tau2.Message]) -> None:
    """Turn an act or react agent's actions into calls, and their answers into results."""
    for message, reply in zip(messages, [*messages[1:], None], strict=False):
        if message.role != "assistant" or not (call := _call_in(message.content)):
            continue
        if reply is None:
            message.tool_calls = [call]
        # If the user answered instead, the text was only spoken and no tool ran.
        elif isinstance(reply.content, str) and reply.content.startswith(_RESULT_PREFIX):
            message.tool_calls = [call]
            reply.role = "tool"
            reply.content = reply.content.removeprefix(_RESULT_PREFIX).removeprefix(" ")


def _call_in(content: tau2.Content) -> tau2.Call | None:
    if not isinstance(content, str):
        return None
    try:
        action = msgspec.json.decode(content.rpartition("Action:")[2].strip(), type=_TextAction)
    except (msgspec.DecodeError, RecursionError):
        return None
    if action.name == _SPEECH:
        return None
    if isinstance(action.arguments, dict):
        return tau2.Call(action.name, action.arguments)
    return tau2.Call(action.name, msgspec.json.encode(action.arguments).decode())
