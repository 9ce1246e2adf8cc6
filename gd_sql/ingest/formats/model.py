"""The facts that every format yields. They have tau2-bench's shape, so its files decode to them."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

# A file that has been through a data frame may have 3.0 for 3.
_WholeFloat = Annotated[float, Meta(ge=-(2**53), le=2**53, multiple_of=1)]
Whole = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)] | _WholeFloat
Id = str | int | _WholeFloat
Requestor = Literal["assistant", "user"]
Content = str | list[Any] | dict[str, Any] | None


class Call(Struct, gc=False):
    """`arguments` is an object, or JSON text of one. Anything else is stored as unreadable."""

    name: str
    arguments: Any
    id: str | None = None
    requestor: Requestor | None = None


class Usage(Struct, gc=False):
    prompt_tokens: Whole | None = None
    completion_tokens: Whole | None = None


class RawData(Struct, gc=False):
    """A provider's response, or a part of it. Providers differ, so no shape is an error."""

    reasoning_content: Any = None
    thinking_blocks: Any = None
    message: "AnyRawData" = None
    choices: "AnyRawData" = None


AnyRawData = (
    RawData | list[RawData | list[Any] | str | float | bool | None] | str | float | bool | None
)


class Message(Struct, gc=False):
    """A tool's result has the role `tool`, and the id of the call that it answers."""

    role: str
    content: Content = None
    tool_calls: list[Call] | None = None
    requestor: Requestor | None = None
    error: bool | None = None
    timestamp: str | None = None
    cost: float | None = None
    usage: Usage | None = None
    reasoning: Any = None
    raw_data: AnyRawData = None
    tool_messages: "list[Message] | None" = None
    id: Any = None


class Tick(Struct, gc=False):
    agent_chunk: Message | None = None
    user_chunk: Message | None = None
    agent_tool_calls: list[Call] | None = None
    user_tool_calls: list[Call] | None = None
    agent_tool_results: list[Message] | None = None
    user_tool_results: list[Message] | None = None
    timestamp: str | None = None


class Action(Struct, gc=False):
    name: str
    arguments: dict[str, Any] | str
    action_id: Id | None = None
    requestor: Requestor | None = None
    compare_args: list[str] | None = None


class ActionCheck(Struct, gc=False):
    action: Action
    action_match: bool
    action_reward: float | None = None
    tool_type: str | None = None


class DbCheck(Struct, gc=False):
    db_match: bool | None = None


class CommunicateCheck(Struct, gc=False):
    info: Any = None
    met: bool | None = None
    justification: Any = None


class EnvAssertion(Struct, gc=False):
    func_name: str | None = None
    arguments: Any = None
    assert_value: Any = True
    message: Any = None


class EnvAssertionCheck(Struct, gc=False):
    env_assertion: EnvAssertion | None = None
    met: bool | None = None


class NlAssertionCheck(Struct, gc=False):
    nl_assertion: Any = None
    met: bool | None = None
    justification: Any = None


class RewardInfo(Struct, gc=False):
    reward: float | None = None
    action_checks: list[ActionCheck] | None = None
    db_check: DbCheck | None = None
    communicate_checks: list[CommunicateCheck] | None = None
    env_assertions: list[EnvAssertionCheck] | None = None
    nl_assertions: list[NlAssertionCheck] | None = None
    reward_basis: list[str] | None = None
    reward_breakdown: dict[str, Any] | None = None


class Simulation(Struct, gc=False):
    id: Id | None = None
    task_id: Id | None = None
    trial: Whole | None = None
    seed: Whole | None = None
    start_time: str | None = None
    end_time: str | None = None
    duration: float | None = None
    termination_reason: str | None = None
    agent_cost: float | None = None
    user_cost: float | None = None
    reward_info: RewardInfo | None = None
    mode: str | None = None
    messages: list[Message] | None = None
    ticks: list[Tick] | None = None
    policy: Any = None


class Description(Struct, gc=False):
    purpose: str | None = None


class UserScenario(Struct, gc=False):
    persona: str | dict[str, Any] | None = None
    instructions: str | dict[str, Any] | None = None


class InitialState(Struct, gc=False):
    message_history: list[Message] | None = None


class EvaluationCriteria(Struct, gc=False):
    actions: list[Action] | None = None


class Task(Struct, gc=False):
    id: Id | None = None
    description: Description | str | None = None
    user_scenario: UserScenario | None = None
    ticket: str | None = None
    evaluation_criteria: EvaluationCriteria | None = None
    initial_state: InitialState | None = None


class RunFacts(Struct, kw_only=True, gc=False):
    """Each field but `policy` is a column of `runs`. Give llm_args whole: they are filtered."""

    domain: str | None = None
    agent_model: str | None = None
    agent_implementation: str | None = None
    agent_llm_args: dict[str, Any] | None = None
    user_model: str | None = None
    user_implementation: str | None = None
    user_llm_args: dict[str, Any] | None = None
    num_trials: Whole | None = None
    max_steps: Whole | None = None
    max_errors: Whole | None = None
    seed: Whole | None = None
    git_commit: str | None = None
    created_at: str | None = None
    retrieval_variant: str | None = None
    policy: str | None = None


class Entry(Struct, gc=False):
    """One simulation, with the task and the facts of its run if the record carries them.

    The entries of a file make one run for each domain and agent model that they state.
    """

    simulation: Simulation
    task: Task | None = None
    run: RunFacts | None = None


class Header(Struct, gc=False):
    """What a file says of all its entries. `index` names those that lie in files of their own."""

    run: RunFacts | None = None
    tasks: Sequence[Task] = ()
    index: Sequence[str] = ()
