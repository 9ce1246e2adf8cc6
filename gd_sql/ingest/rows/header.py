"""What a file says about its run and its tasks, as it is stored."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import msgspec

from gd_sql.ingest.formats.model import Action, Description, RunFacts, Task, UserScenario
from gd_sql.ingest.formats.values import id_text
from gd_sql.ingest.rows.arguments import Columns, gold_columns, json_text, spans
from gd_sql.ingest.rows.texts import flatten_content, parse_time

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
_INSTRUCTION_PARTS = ("reason_for_call", "known_info", "unknown_info", "task_instructions")


class TaskRow(NamedTuple):
    """The columns of `tasks`, and last the task's rows of `task_actions`."""

    task_id: str
    purpose: str | None
    persona: str | None
    instructions: str | None
    ticket: str | None
    gold_hash: int | None
    preloaded_messages: int
    gold: Columns


@dataclass(slots=True)
class RunHeader:
    """The stated facts by column name, and the tasks by id. What is stated first stays."""

    facts: dict[str, Any] = field(default_factory=dict)
    tasks: dict[str, TaskRow] = field(default_factory=dict)

    def add_facts(self, run: RunFacts) -> None:
        facts = msgspec.structs.asdict(run) | {
            "created_at": parse_time(run.created_at),
            "agent_llm_args": _harmless(run.agent_llm_args),
            "user_llm_args": _harmless(run.user_llm_args),
        }
        stated = {
            name: int(fact) if isinstance(fact, float) else fact  # All its numbers are whole.
            for name, fact in facts.items()
            if fact is not None
        }
        self.facts = stated | self.facts

    def add_tasks(self, tasks: Iterable[TaskRow]) -> None:
        for task in tasks:
            first = self.tasks.setdefault(task.task_id, task)
            if first.gold_hash != task.gold_hash:  # The id is ambiguous, so it gives no gold.
                self.tasks[task.task_id] = first._replace(gold_hash=None, gold={})

    def update(self, later: "RunHeader") -> None:
        self.facts = later.facts | self.facts
        self.add_tasks(later.tasks.values())


def task_gold(task: Task) -> list[Action] | None:
    return task.evaluation_criteria.actions if task.evaluation_criteria else None


def preloaded_messages(task: Task) -> int:
    history = task.initial_state.message_history if task.initial_state else None
    return sum(len(message.tool_messages or [message]) for message in history or ())


def task_rows(tasks: Sequence[Task]) -> list[TaskRow]:
    tasks = [task for task in tasks if task.id is not None]
    gold = [task_gold(task) for task in tasks]
    columns, hashes = gold_columns(gold)
    rows = []
    for task, gold_hash, span in zip(
        tasks, hashes, spans([len(g or ()) for g in gold]), strict=True
    ):
        scenario, purpose = task.user_scenario or UserScenario(), task.description
        rows.append(
            TaskRow(
                task_id=id_text(task.id) or "",
                purpose=purpose.purpose if isinstance(purpose, Description) else purpose,
                persona=flatten_content(scenario.persona),
                instructions=_instructions(scenario.instructions),
                ticket=task.ticket,
                gold_hash=gold_hash,
                preloaded_messages=preloaded_messages(task),
                gold={name: values[span] for name, values in columns.items()},
            )
        )
    return rows


def _instructions(instructions: str | dict[str, Any] | None) -> str | None:
    if not isinstance(instructions, dict):
        return instructions
    return "\n\n".join(
        f"{part.replace('_', ' ').capitalize()}: {instructions[part]}"
        for part in _INSTRUCTION_PARTS
        if instructions.get(part)
    )


def _harmless(llm_args: dict[str, Any] | None) -> str | None:
    if llm_args is None:
        return None
    return json_text(
        {
            name: value
            for name, value in llm_args.items()
            if (name in HARMLESS_NUMBERS and isinstance(value, int | float))
            or (name in HARMLESS_WORDS and isinstance(value, str) and _LEVEL.fullmatch(value))
        }
    )
