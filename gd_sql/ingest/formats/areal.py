"""AReaL's episodes: a tau2 simulation with no ids, beside its own task, one to a file."""

from typing import Any

from gd_sql.ingest.formats.interface import Format
from gd_sql.ingest.formats.model import Entry, RewardInfo, RunFacts, Simulation, Task
from gd_sql.ingest.formats.values import text_or_none


class _Episode(Simulation, kw_only=True, gc=False):
    task: Task
    reward: float | None = None
    error: Any = None  # The text may quote a request, so it is not stored.


def _entry(episode: _Episode) -> Entry:
    episode.reward_info = episode.reward_info or RewardInfo()
    if episode.reward_info.reward is None:
        episode.reward_info.reward = episode.reward
    if episode.error:
        episode.termination_reason = "infrastructure_error"
    return Entry(episode, episode.task, RunFacts(domain=_domain(episode.task)))


def _domain(task: Task) -> str | None:
    """Only the simulated user's instructions name it."""
    instructions = task.user_scenario.instructions if task.user_scenario else None
    return text_or_none(instructions.get("domain")) if isinstance(instructions, dict) else None


FORMAT = Format(
    name="areal",
    title="an AReaL episode",
    needs=("messages", "task.evaluation_criteria"),
    usual=("task", "reward", "error", "agent_time", "user_time"),
    record=_Episode,
    convert=_entry,
    joins_folder=True,
)
