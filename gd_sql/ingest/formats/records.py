"""One simulation as rows of the tables."""

from typing import NamedTuple

from gd_sql.ingest.formats import voice
from gd_sql.ingest.formats.arguments import Row, action_columns, gold_rows
from gd_sql.ingest.formats.header import TaskRecord
from gd_sql.ingest.formats.tau2 import Call, Message, RewardInfo, Simulation
from gd_sql.ingest.formats.values import (
    flatten_content,
    optional_text,
    parse_time,
    reasoning_in,
    stable_hash,
)
from gd_sql.store.tool_types import TOOL_TYPES

_REJECTIONS = ("Error", "Unknown action")


class Marks(NamedTuple):
    """What tells whether a simulation was seen before."""

    id_hash: int
    transcript_hash: int
    content_hash: int
    has_transcript: bool


class Records(NamedTuple):
    """The rows of each table, in the column order of `batches.FIELDS`."""

    simulations: list[Row]
    messages: list[Row]
    tool_calls: list[Row]
    gold_actions: list[Row]
    action_checks: list[Row]


def simulation_records(
    simulation: Simulation, own_task: TaskRecord | None = None
) -> tuple[Records, Marks]:
    """`own_task` is for formats in which each simulation carries its task."""
    messages, calls, turns = _transcript_rows(voice.transcript(simulation))
    grades = simulation.reward_info or RewardInfo()
    gold: list[Row] = []
    gold_source = gold_hash = None
    if grades.action_checks:
        gold_source = "checks"
        gold, gold_hash = gold_rows([check.action for check in grades.action_checks])
    elif own_task and own_task.gold_hash is not None:
        gold_source, gold, gold_hash = "task", own_task.gold, own_task.gold_hash
    checks = [
        (index, c.action.name, c.action_match, c.action_reward, _tool_type(c.tool_type))
        for index, c in enumerate(grades.action_checks or (), 1)
    ]
    source_id = optional_text(simulation.id) or None
    has_transcript = bool(simulation.messages or simulation.ticks)
    identity = (
        source_id,
        optional_text(simulation.task_id),
        simulation.trial,
        parse_time(simulation.start_time),
    )
    facts = (
        simulation.seed,
        grades.reward,
        grades.db_check and grades.db_check.db_match,
        simulation.termination_reason,
        parse_time(simulation.end_time),
        simulation.duration,
        simulation.agent_cost,
        simulation.user_cost,
        len(messages),
        turns,
        has_transcript,
        gold_source,
        gold_hash,
    )
    transcript_hash = stable_hash((identity, messages, calls))
    content_hash = stable_hash((transcript_hash, facts, checks))
    row = (*identity, *facts, transcript_hash, content_hash)
    marks = Marks(stable_hash(source_id), transcript_hash, content_hash, has_transcript)
    return Records([row], messages, calls, gold, checks), marks


def _tool_type(stated: str | None) -> str | None:
    return stated.lower() if stated and stated.lower() in TOOL_TYPES else None


def _transcript_rows(transcript: list[Message]) -> tuple[list[Row], list[Row], int]:
    if any(message.tool_messages for message in transcript):
        transcript = [part for message in transcript for part in message.tool_messages or [message]]
    rows: list[Row] = []
    calls: list[tuple[int, int, str, Call]] = []
    results: dict[str, list[tuple[int, bool]]] = {"assistant": [], "user": []}
    turn = 0
    requestor = "assistant"
    for index, message in enumerate(transcript, 1):
        role, content, usage = message.role, message.content, message.usage
        if content is not None and type(content) is not str:
            content = flatten_content(content)
        if role == "assistant":
            turn += 1
        elif role == "tool":
            is_rejected = message.error or (content or "").startswith(_REJECTIONS)
            results[message.requestor or requestor].append((index, is_rejected))
        for call in message.tool_calls or ():
            requestor = call.requestor or ("user" if role == "user" else "assistant")
            calls.append((index, turn or 1, requestor, call))
        reasoning = message.reasoning
        if not reasoning or type(reasoning) is not str:
            reasoning = None if message.raw_data is None else reasoning_in(message.raw_data)
        rows.append((
            index,
            role,
            content,
            reasoning,
            message.error,
            parse_time(message.timestamp),
            message.cost,
            usage and usage.prompt_tokens,
            usage and usage.completion_tokens,
        ))  # fmt: skip
    # Ids repeat or are empty in real files, so a requestor's k-th call gets its k-th result.
    unclaimed = {requestor: iter(found) for requestor, found in results.items()}
    call_rows = [
        (
            call_index,
            message_index,
            call_turn,
            call.id,
            requestor,
            *next(unclaimed[requestor], (None, False)),
            *action_columns(call.name, call.arguments),
        )
        for call_index, (message_index, call_turn, requestor, call) in enumerate(calls, 1)
    ]
    return rows, call_rows, max(turn, 1) if calls else turn
