"""What a results file says about its run and its tasks."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec
from msgspec import Struct

from gd_sql.ingest.formats.arguments import Row, gold_rows
from gd_sql.ingest.formats.json_stream import wrong_type
from gd_sql.ingest.formats.limits import Unreadable
from gd_sql.ingest.formats.tau2 import Action, Int64
from gd_sql.ingest.formats.values import flatten_content, optional_text, parse_time

# Nothing else of llm_args is kept, since any other field might hold a credential.
HARMLESS_NUMBERS = frozenset({
    "frequency_penalty",
    "max_completion_tokens",
    "max_tokens",
    "min_p",
    "parallel_tool_calls",
    "presence_penalty",
    "repetition_penalty",
    "seed",
    "temperature",
    "top_k",
    "top_p",
})  # fmt: skip
HARMLESS_WORDS = frozenset({"reasoning_effort", "verbosity"})
_LEVEL = re.compile(r"none|minimal|low|medium|x?high|max|default")


class _Participant(Struct):
    implementation: str | None = None
    llm: str | None = None
    llm_args: dict[str, Any] | None = None


class _Environment(Struct):
    domain_name: str | None = None


class _Info(Struct):
    git_commit: str | None = None
    num_trials: Int64 | None = None
    max_steps: Int64 | None = None
    max_errors: Int64 | None = None
    seed: Int64 | None = None
    agent_info: _Participant | None = None
    user_info: _Participant | None = None
    environment_info: _Environment | None = None


class _Description(Struct):
    purpose: str | None = None


class UserScenario(Struct):
    persona: str | dict[str, Any] | None = None
    instructions: str | dict[str, Any] | None = None


class EvaluationCriteria(Struct):
    actions: list[Action] | None = None


class Task(Struct):
    id: str | int | None = None
    description: _Description | str | None = None
    user_scenario: UserScenario | None = None
    ticket: str | None = None
    evaluation_criteria: EvaluationCriteria | None = None


class _IndexEntry(Struct):
    id: str | int


class TaskRecord(NamedTuple):
    task_id: str | None
    purpose: str | None
    persona: str | None
    instructions: str | None
    ticket: str | None
    gold_hash: int | None
    gold: list[Row]


@dataclass
class Header:
    """Values for columns of `runs`, the tasks by id, and the ids in `simulation_index`."""

    run: dict[str, Any] = field(default_factory=dict)
    tasks: dict[str, TaskRecord] = field(default_factory=dict)
    index: list[str] = field(default_factory=list)

    def add_task(self, task: TaskRecord) -> None:
        if task.task_id is None:
            return
        first = self.tasks.setdefault(task.task_id, task)
        if first.gold_hash != task.gold_hash:  # The id is ambiguous, so it gives no gold.
            self.tasks[task.task_id] = first._replace(gold_hash=None, gold=[])

    def update(self, later: "Header") -> None:
        self.run |= later.run
        self.index += later.index
        for task in later.tasks.values():
            self.add_task(task)


_DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    "timestamp": msgspec.json.Decoder(str | None),
    "info": msgspec.json.Decoder(_Info | None),
    "tasks": msgspec.json.Decoder(list[Task] | None),
    "simulation_index": msgspec.json.Decoder(list[_IndexEntry] | None),
    "domain": msgspec.json.Decoder(),
    "model": msgspec.json.Decoder(),
}
HEADER_KEYS = frozenset(_DECODERS)


def read_header(members: dict[str, bytes]) -> Header:
    """Decode the top-level members in HEADER_KEYS."""

    def member(key: str) -> Any:
        try:
            return _DECODERS[key].decode(members[key]) if key in members else None
        except msgspec.DecodeError as error:
            raise Unreadable(f"in `{key}`: {wrong_type(error)}") from None

    run = _run_columns(member("info") or _Info())
    run["created_at"] = parse_time(member("timestamp"))
    # Files with no `info` sometimes name these at the top.
    for column, key in (("domain", "domain"), ("agent_model", "model")):
        if isinstance(stated := member(key), str):
            run[f"top_level_{column}"] = stated
    header = Header({column: value for column, value in run.items() if value is not None})
    header.index = [str(entry.id) for entry in member("simulation_index") or ()]
    for task in member("tasks") or ():
        header.add_task(task_record(task))
    return header


def task_record(task: Task) -> TaskRecord:
    scenario = task.user_scenario or UserScenario()
    actions = task.evaluation_criteria.actions if task.evaluation_criteria else None
    gold, gold_hash = ([], None) if actions is None else gold_rows(actions)
    purpose = task.description
    return TaskRecord(
        optional_text(task.id),
        purpose.purpose if isinstance(purpose, _Description) else purpose,
        flatten_content(scenario.persona),
        _instructions(scenario.instructions),
        task.ticket,
        gold_hash,
        gold,
    )


def _instructions(instructions: str | dict[str, Any] | None) -> str | None:
    if not isinstance(instructions, dict):
        return instructions
    parts = ("reason_for_call", "known_info", "unknown_info", "task_instructions")
    return "\n\n".join(
        f"{part.replace('_', ' ').capitalize()}: {instructions[part]}"
        for part in parts
        if instructions.get(part)
    )


def _run_columns(info: _Info) -> dict[str, Any]:
    columns: dict[str, Any] = {
        "domain": info.environment_info and info.environment_info.domain_name,
        "git_commit": info.git_commit,
        "num_trials": info.num_trials,
        "max_steps": info.max_steps,
        "max_errors": info.max_errors,
        "seed": info.seed,
    }
    for side, participant in (("agent", info.agent_info), ("user", info.user_info)):
        if participant:
            columns[f"{side}_model"] = participant.llm
            columns[f"{side}_implementation"] = participant.implementation
            columns[f"{side}_llm_args"] = _harmless(participant.llm_args or {})
    return columns


def _harmless(llm_args: dict[str, Any]) -> str:
    kept = {
        name: value
        for name, value in llm_args.items()
        if (name in HARMLESS_NUMBERS and isinstance(value, int | float))
        or (name in HARMLESS_WORDS and isinstance(value, str) and _LEVEL.fullmatch(value))
    }
    return msgspec.json.encode(kept, order="sorted").decode()
