"""NeMo Gym's rollouts: a tau2 simulation in `result`, beside its task and its settings."""

from typing import Any

from msgspec import Struct, field

from gd_sql.ingest.formats.interface import Format
from gd_sql.ingest.formats.model import Entry, RunFacts, Simulation, Task, Whole
from gd_sql.ingest.formats.values import text_or_none


class _Config(Struct, gc=False):
    """Its `num_trials` is left unread: NeMo Gym repeats a task itself, and asks tau2 for one."""

    domain: str
    agent: str | None = None
    llm_agent: str | None = None
    llm_args_agent: dict[str, Any] | None = None
    user: str | None = None
    llm_user: str | None = None
    llm_args_user: dict[str, Any] | None = None
    max_steps: Whole | None = None
    max_errors: Whole | None = None
    seed: Whole | None = None
    retrieval_config: Any = None


class _Rollout(Struct, gc=False):
    result: Simulation
    config: _Config
    task: Task | None = None
    rollout_index: Whole | None = field(default=None, name="_ng_rollout_index")


def _entry(rollout: _Rollout) -> Entry:
    simulation, config = rollout.result, rollout.config
    if simulation.trial is None:
        simulation.trial = rollout.rollout_index
    run = RunFacts(
        domain=config.domain,
        agent_model=config.llm_agent,
        agent_implementation=config.agent,
        agent_llm_args=config.llm_args_agent,
        user_model=config.llm_user,
        user_implementation=config.user,
        user_llm_args=config.llm_args_user,
        max_steps=config.max_steps,
        max_errors=config.max_errors,
        seed=config.seed,
        retrieval_variant=text_or_none(config.retrieval_config),
    )
    return Entry(simulation, rollout.task, run)


FORMAT = Format(
    name="nemo_gym",
    title="a NeMo Gym rollout",
    needs=("result.messages", "config.domain"),
    usual=("task", "reward", "responses_create_params", "agent_ref"),
    record=_Rollout,
    convert=_entry,
)
