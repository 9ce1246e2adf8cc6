"""The fields of a tau2-bench simulation that gd-sql reads. Other formats convert to these."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Int64 = Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
# A file that has been through a data frame may have 3.0 for 3.
Whole = Int64 | Annotated[float, Meta(ge=-(2**53), le=2**53, multiple_of=1)]
Requestor = Literal["assistant", "user"]
Content = str | list[Any] | dict[str, Any] | None


class Call(Struct, gc=False):
    name: str
    arguments: dict[str, Any] | str
    id: str | None = None
    requestor: Requestor | None = None


class Usage(Struct, gc=False):
    prompt_tokens: Int64 | None = None
    completion_tokens: Int64 | None = None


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
    action_id: str | int | None = None
    requestor: Requestor | None = None
    compare_args: list[str] | None = None


class ActionCheck(Struct, gc=False):
    action: Action
    action_match: bool
    action_reward: float | None = None
    tool_type: str | None = None


class DbCheck(Struct, gc=False):
    db_match: bool | None = None


class RewardInfo(Struct, gc=False):
    reward: float | None = None
    action_checks: list[ActionCheck] | None = None
    db_check: DbCheck | None = None


class Simulation(Struct, gc=False):
    id: str | int | None = None
    task_id: str | Whole | None = None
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

    def __post_init__(self) -> None:
        for field in ("task_id", "trial", "seed"):
            if type(value := getattr(self, field)) is float:
                setattr(self, field, int(value))
