"""tau-bench v1: records of {task_id, reward, info, traj, trial}."""

from typing import Any

import msgspec
from msgspec import UNSET, Struct, UnsetType

from gd_sql.ingest.formats import openai
from gd_sql.ingest.formats.interface import Format
from gd_sql.ingest.formats.model import (
    Action,
    Call,
    CommunicateCheck,
    Content,
    DbCheck,
    Entry,
    EvaluationCriteria,
    Id,
    Message,
    RewardInfo,
    Simulation,
    Task,
    UserScenario,
    Whole,
)
from gd_sql.ingest.formats.values import decode, id_text
from gd_sql.ingest.limits import Unreadable

_RESULT_PREFIX = "API output:"
_SPEECH = "respond"


class _Action(Struct, gc=False):
    name: str
    kwargs: dict[str, Any]


class _Task(Struct, gc=False):
    actions: list[_Action] | None = None
    instruction: str | None = None


class _Checks(Struct, gc=False):
    """`r_actions` compares the databases. A task with outputs has `r_outputs` in its place."""

    r_actions: float | bool | None = None
    r_outputs: float | bool | None = None
    outputs: dict[str, bool | None] | None = None


class _Grading(Struct, gc=False):
    """Its `actions` are left unread: they hold replayed gold, not only the agent's calls."""

    info: _Checks | None = None


class _Info(Struct, gc=False):
    task: _Task | None = None
    error: Any = None
    user_cost: float | None = None
    reward_info: _Grading | UnsetType | None = UNSET


class _Result(Struct, gc=False):
    traj: list[openai.ChatMessage] | None
    task_id: Id | None = None
    trial: Whole | None = None
    reward: float | None = None
    info: _Info | None = None


class _TextAction(Struct, gc=False):
    name: str
    arguments: Any


def _entry(result: _Result) -> Entry:
    info = result.info or _Info()
    messages = openai.messages(result.traj or [])
    if not any(message.tool_calls for message in messages):
        _read_calls_from_text(messages)
    simulation = Simulation(
        task_id=result.task_id,
        trial=result.trial,
        termination_reason=_termination_reason(info),
        user_cost=info.user_cost,
        reward_info=_grades(result.reward, info),
        messages=messages,
        policy=openai.policy(messages),
    )
    if result.task_id is not None and result.trial is not None:
        simulation.id = f"task-{id_text(result.task_id)}-trial-{id_text(result.trial)}"
    return Entry(simulation, _task(info.task) if info.task else None)


def _termination_reason(info: _Info) -> str | None:
    if info.error is not None:
        return "infrastructure_error"
    # The benchmark grades a conversation when it ends, so an ungraded one ran out of steps.
    return "max_steps" if info.reward_info is None else None


def _grades(reward: float | None, info: _Info) -> RewardInfo:
    checks = (info.reward_info.info if info.reward_info else None) or _Checks()
    rewards = {"DB": checks.r_actions, "COMMUNICATE": checks.r_outputs}
    return RewardInfo(
        reward=reward,
        db_check=None if checks.r_actions is None else DbCheck(checks.r_actions == 1),
        communicate_checks=[CommunicateCheck(*each) for each in (checks.outputs or {}).items()],
        reward_breakdown={k: float(v) for k, v in rewards.items() if v is not None} or None,
    )


def _task(task: _Task) -> Task:
    gold = None
    if task.actions is not None:
        gold = [Action(a.name, a.kwargs) for a in task.actions if a.name != _SPEECH]
    return Task(
        user_scenario=UserScenario(instructions=task.instruction),
        evaluation_criteria=EvaluationCriteria(gold),
    )


def _read_calls_from_text(messages: list[Message]) -> None:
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


def _call_in(content: Content) -> Call | None:
    if not isinstance(content, str):
        return None
    try:
        action = decode(content.rpartition("Action:")[2].strip(), _TextAction)
    except Unreadable:
        return None
    if action.name == _SPEECH:
        return None
    if isinstance(action.arguments, dict):
        return Call(action.name, action.arguments)
    return Call(action.name, msgspec.json.encode(action.arguments).decode())


FORMAT = Format(
    name="tau1",
    title="a tau-bench v1 record",
    needs=("traj",),
    usual=("task_id", "reward", "info", "trial"),
    record=_Result,
    convert=_entry,
)
