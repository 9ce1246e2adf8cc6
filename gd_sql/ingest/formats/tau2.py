"""tau2-bench: a results file, a directory, or simulations on their own."""

from typing import Any

from msgspec import Struct

from gd_sql.ingest.formats.interface import Envelope, Format
from gd_sql.ingest.formats.model import Entry, Header, Id, RunFacts, Simulation, Task, Whole
from gd_sql.ingest.formats.values import id_text, text_or_none
from gd_sql.ingest.limits import Unreadable


class _Participant(Struct):
    implementation: str | None = None
    llm: str | None = None
    llm_args: dict[str, Any] | None = None


class _Environment(Struct):
    domain_name: str | None = None
    policy: Any = None


class _Info(Struct):
    git_commit: str | None = None
    num_trials: Whole | None = None
    max_steps: Whole | None = None
    max_errors: Whole | None = None
    seed: Whole | None = None
    agent_info: _Participant | None = None
    user_info: _Participant | None = None
    environment_info: _Environment | None = None
    retrieval_config: Any = None


class _IndexEntry(Struct):
    id: Id


class _Results(Struct):
    timestamp: str | None = None
    info: _Info | None = None
    tasks: list[Task] | None = None
    simulation_index: list[_IndexEntry] | None = None
    # Files with no `info` sometimes name these at the top.
    domain: Any = None
    model: Any = None


_HOLLOW = Simulation()


def _entry(simulation: Simulation) -> Entry:
    if simulation == _HOLLOW:
        raise Unreadable("it has none of a simulation's fields")
    return Entry(simulation)


def _header(results: _Results) -> Header:
    info = results.info or _Info()
    agent, user = info.agent_info or _Participant(), info.user_info or _Participant()
    environment = info.environment_info or _Environment()
    run = RunFacts(
        domain=environment.domain_name or text_or_none(results.domain),
        agent_model=agent.llm or text_or_none(results.model),
        agent_implementation=agent.implementation,
        agent_llm_args=(agent.llm_args or {}) if info.agent_info else None,
        user_model=user.llm,
        user_implementation=user.implementation,
        user_llm_args=(user.llm_args or {}) if info.user_info else None,
        num_trials=info.num_trials,
        max_steps=info.max_steps,
        max_errors=info.max_errors,
        seed=info.seed,
        git_commit=info.git_commit,
        created_at=results.timestamp,
        retrieval_variant=text_or_none(info.retrieval_config),
        policy=text_or_none(environment.policy),
    )
    index = [id_text(entry.id) or "" for entry in results.simulation_index or ()]
    return Header(run, results.tasks or (), index)


FORMAT = Format(
    name="tau2",
    name_alone="simulation",
    title="a tau2-bench simulation",
    # `messages` alone is not enough: chat logs and fine-tuning data have it too.
    needs=("messages|ticks", "reward_info|termination_reason"),
    record=Simulation,
    convert=_entry,
    envelope=Envelope(
        key="simulations",
        marks="simulations|simulation_index|info.agent_info",
        header=_Results,
        convert=_header,
        folder="simulations",
    ),
    # The attempts that a voice run threw away and made again.
    passes_over=("hallucination_discarded",),
)
