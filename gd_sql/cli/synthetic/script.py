"""A scripted conversation in which a made-up agent slips in known ways, and its grades."""

import json
import random
from typing import NamedTuple

from gd_sql.cli.synthetic.tasks import SPOKEN, Domain, Json, Request, Task

_POLICY_TOKENS = 1500
_SPECIMEN_LOOPS = 11
_ANY_ORDER = ("return_delivered_order_items", "exchange_delivered_order_items")


class Model(NamedTuple):
    """`slip_rate` is the chance of a slip at each request, and `slips` weighs their kinds."""

    name: str
    slip_rate: float
    slips: dict[str, int]


class Conversation:
    def __init__(self, rng: random.Random, model: Model, domain: Domain, task: Task) -> None:
        self.rng, self.model, self.domain, self.task = rng, model, domain, task
        self.messages: list[Json] = []
        self.made: list[tuple[str, Json]] = []
        self.termination_reason = "user_stop"
        self._tokens = _POLICY_TOKENS
        self._done = 0
        self._is_damaged = False
        self._is_fact_said = False

    def play(self, *, is_specimen: bool) -> None:
        """The specimen gets its first write right, and then repeats a wrong one."""
        self._say("assistant", "Hello. How can I help?")
        self._say("user", "I am sam_001, and I have a question about my account.")
        self._call("get_user_details", {"user_id": "sam_001"}, f'{{"balance": {self.task.fact}}}')
        for place, request in enumerate(self.task.requests):
            slip = ("loop" if place else None) if is_specimen else self._slip()
            if not self._serve(request, slip):
                return
        if not is_specimen and self._is_slipping(0.25):
            self._write(self.domain.cancel, self._invented(self.domain.cancel), is_right=False)
        self._is_fact_said = not self._is_slipping(0.2)
        balance = f" Your balance is ${self.task.fact}." if self._is_fact_said else ""
        self._say("assistant", f"That is everything.{balance}")
        self._say("user", "Thank you. ###STOP###")

    def grades(self) -> Json:
        """As tau2 would give them. It does not grade a conversation that was cut short."""
        if self.termination_reason != "user_stop":
            return {"reward": 0.0}
        is_db_match = not self._is_damaged and self._done == len(self.task.requests)
        rewards = {"DB": float(is_db_match), "COMMUNICATE": float(self._is_fact_said)}
        return {
            "reward": min(rewards.values()),
            "reward_basis": list(rewards),
            "reward_breakdown": rewards,
            "db_check": {"db_match": is_db_match},
            "action_checks": [
                {"action": {"name": r.tool, "arguments": r.arguments},
                 "action_match": (r.tool, r.arguments) in self.made}
                for r in self.task.requests
            ],
            "communicate_checks": [{"info": self.task.fact, "met": self._is_fact_said}],
        }  # fmt: skip

    def _serve(self, request: Request, slip: str | None) -> bool:
        """One request of the user's. Returns whether the conversation goes on."""
        right, decoy = request.arguments, request.decoy
        self._say("assistant", "What can I do for you?")
        self._say("user", f"I want to {request.wish}: {_spoken(right)}. Not {_spoken(decoy)}.")
        if slip == "hand off":
            self._call("transfer_to_human_agents", {"summary": request.wish}, "Transfer successful")
            self._say("user", "###TRANSFER###")
            return False
        if slip != "guess":
            key = {self.domain.key: right[self.domain.key]}
            options = {k: [right[k], decoy[k]] for k in right if k not in SPOKEN}
            self._call(self.domain.read, key, json.dumps(key | options))
        if slip == "refuse":
            self._say("assistant", "I am sorry, but the policy does not allow that.")
            self._say("user", "I see.")
            return True
        self._say("assistant", "Do you confirm that I should go ahead?")
        self._say("user", "Yes, please." + (" ###STOP###" if slip == "hang up" else ""))
        if slip != "hang up":
            self._attempt(request, slip)
        if slip == "stall":
            self.termination_reason = "too_many_errors"
        return slip not in ("hang up", "stall")

    def _attempt(self, request: Request, slip: str | None) -> None:
        tool, right = request.tool, request.arguments
        other = self._invented(tool) if slip == "guess" else request.decoy
        differing = [key for key in right if right[key] != other[key]]
        unspoken = [key for key in differing if key not in SPOKEN and slip == "guess"]
        key = self.rng.choice(unspoken or differing[1:] or differing)
        wrong = {**right, key: other[key]}
        if isinstance(right[key], list):
            wrong[key] = [*right[key][:-1], other[key][-1]]
        for _ in range({"retry": 1, "give up": 1, "stall": 5}.get(slip or "", 0)):
            self._call(tool, wrong, "Error: not found")
        if slip in ("mix up", "guess"):
            self._write(tool, wrong, is_right=wrong == right)
        elif slip == "loop":
            for _ in range(_SPECIMEN_LOOPS):
                self._write(tool, {**right, "state": "ZZ", "zip": "00000"}, is_right=False)
        elif slip == "reorder":
            turned = {k: v[::-1] if isinstance(v, list) else v for k, v in right.items()}
            self._write(tool, turned, is_right=tool in _ANY_ORDER or turned == right)
        elif slip in (None, "retry"):
            self._write(tool, right, is_right=True)

    def _is_slipping(self, scale: float = 1) -> bool:
        return self.rng.random() < self.model.slip_rate * self.task.difficulty * scale

    def _slip(self) -> str | None:
        kinds = self.model.slips
        return self.rng.choices([*kinds], [*kinds.values()])[0] if self._is_slipping() else None

    def _invented(self, tool: str) -> Json:
        return self.domain.arguments(self.rng, tool)

    def _write(self, tool: str, arguments: Json, *, is_right: bool) -> None:
        self._call(tool, arguments, '{"status": "done"}')
        self._done += is_right
        self._is_damaged |= not is_right

    def _call(self, tool: str, arguments: Json, result: str) -> None:
        self.made.append((tool, arguments))
        call = {"id": f"call_{len(self.made)}", "name": tool, "arguments": arguments}
        self._say("assistant", None, tool_calls=[call])
        self._say("tool", result, id=call["id"], error=result.startswith("Error"))

    def _say(self, role: str, content: str | None, **fields: object) -> None:
        tokens = len(content or str(fields)) // 3
        if role == "assistant":
            fields["usage"] = {"prompt_tokens": self._tokens, "completion_tokens": tokens}
        self.messages.append({"role": role, "content": content, **fields})
        self._tokens += tokens


def _spoken(arguments: Json) -> str:
    def words(value: object) -> str:
        if isinstance(value, dict):
            return " ".join(value.values())
        return " and ".join(map(words, value)) if isinstance(value, list) else str(value)

    return ", ".join(words(value) for key, value in arguments.items() if key in SPOKEN)
