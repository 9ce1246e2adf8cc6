"""Inspect AI's logs of the tau2 tasks in inspect_evals, as .json or as .eval."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from gd_sql.ingest.formats.inspect_ai import archive, grades, transcript
from gd_sql.ingest.formats.interface import Container, Envelope, Format
from gd_sql.ingest.formats.model import Entry, Header, Id, RunFacts, Simulation, Task, Whole
from gd_sql.ingest.formats.values import convert, id_text, text_or_none
from gd_sql.ingest.limits import Foreign

_DOMAINS = {
    "airline": "airline",
    "retail": "retail",
    "telecom": "telecom",
    "banking": "banking_knowledge",
}


class _Model(Struct):
    model: str
    config: dict[str, Any] | None = None


class _Roles(Struct):
    user: _Model | None = None


class _Config(Struct):
    epochs: Whole | None = None


class _TaskArgs(Struct):
    message_limit: Whole | None = None
    retrieval_config: Any = None


class _Eval(Struct):
    """`model_args` and `model_base_url` are left unread, since they may hold credentials."""

    task: str
    model: str | None = None
    created: str | None = None
    task_args: _TaskArgs = field(default_factory=_TaskArgs)
    model_generate_config: dict[str, Any] | None = None
    model_roles: _Roles | None = None
    config: _Config = field(default_factory=_Config)


class _Log(Struct):
    eval: _Eval | None = None


class _Sample(transcript.Record, kw_only=True, gc=False):
    id: Id
    epoch: Whole
    uuid: str | None = None
    metadata: dict[str, Any] | None = None
    scores: dict[str, grades.Score] | None = None
    started_at: str | None = None
    completed_at: str | None = None
    total_time: float | None = None


def _header(log: _Log) -> Header:
    if (launch := log.eval) is None:
        return Header()
    if "tau2" not in launch.task:
        raise Foreign(f"an Inspect log of {launch.task}, which is not a tau2 task")
    user = launch.model_roles.user if launch.model_roles else None
    run = RunFacts(
        domain=next((name for word, name in _DOMAINS.items() if word in launch.task), None),
        agent_model=launch.model,
        agent_llm_args=launch.model_generate_config,
        user_model=user.model if user else launch.model,
        user_llm_args=user.config if user else launch.model_generate_config,
        num_trials=launch.config.epochs,
        max_steps=launch.task_args.message_limit or None,
        created_at=launch.created,
        retrieval_variant=text_or_none(launch.task_args.retrieval_config),
    )
    return Header(run)


def _entry(sample: _Sample) -> Entry:
    stated = (sample.metadata or {}).get("task")
    if not isinstance(stated, dict) or "evaluation_criteria" not in stated:
        raise Foreign(
            "an Inspect log, but not of a tau2 task: "
            "its samples lack `metadata.task.evaluation_criteria`"
        )
    task = convert(stated, Task)
    task.initial_state = None  # Inspect plays no preloaded history.
    messages = transcript.messages(sample)
    score = next(iter((sample.scores or {}).values()), None)
    simulation = Simulation(
        id=sample.uuid or f"{id_text(sample.id)}_epoch_{sample.epoch:.0f}",
        task_id=sample.id,
        trial=sample.epoch - 1,
        start_time=sample.started_at,
        end_time=sample.completed_at,
        duration=sample.total_time,
        termination_reason=transcript.termination_reason(sample, messages),
        reward_info=grades.reward_info(score, stated["evaluation_criteria"]) if score else None,
        messages=messages,
        policy=transcript.policy(sample),
    )
    return Entry(simulation, task)


def _read_archive(path: Path) -> Iterator[Header | Entry]:
    with archive.opened(path) as log:
        yield _header(log.header(_Log))
        yield from map(_entry, log.samples(_Sample))


FORMAT = Format(
    name="inspect",
    title="a sample of an Inspect log",
    needs=("epoch", "metadata.task.evaluation_criteria"),
    record=_Sample,
    convert=_entry,
    envelope=Envelope(key="samples", marks="eval.task", header=_Log, convert=_header),
    container=Container(".eval", _read_archive),
)
