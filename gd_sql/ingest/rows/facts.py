"""A batch of simulations, taken apart into one flat list for each table."""

import math
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from gd_sql.ingest.formats.model import (
    Action,
    Entry,
    EnvAssertion,
    Message,
    RewardInfo,
)
from gd_sql.ingest.formats.values import id_text
from gd_sql.ingest.rows.arguments import action_columns, gold_columns, json_text, spans
from gd_sql.ingest.rows.header import task_gold
from gd_sql.ingest.rows.texts import flatten_content, parse_time
from gd_sql.store import fingerprints

_UNGRADED = RewardInfo()


class OutcomeCheck(NamedTuple):
    kind: str
    subject: str | None
    is_met: bool | None
    justification: str | None


class Facts:
    """`counts` says how many of each table's rows belong to each simulation."""

    def __init__(self, entries: Sequence[Entry], transcripts: Sequence[list[Message]]) -> None:
        self.entries = entries
        self.simulations = [entry.simulation for entry in entries]
        self.grades = [simulation.reward_info or _UNGRADED for simulation in self.simulations]
        self.source_ids = [id_text(simulation.id) or None for simulation in self.simulations]
        self.task_ids = [id_text(simulation.task_id) for simulation in self.simulations]
        self.trials = [whole(simulation.trial) for simulation in self.simulations]
        self.start_times = [parse_time(simulation.start_time) for simulation in self.simulations]
        self.rewards = [finite(grades.reward) for grades in self.grades]
        self.has_transcripts = [bool(s.messages or s.ticks) for s in self.simulations]
        self.counts = {"simulations": [1] * len(entries)}
        self._take_messages(transcripts)
        self._take_calls()
        self._take_grades()
        self._hash()

    def _take_messages(self, transcripts: Sequence[list[Message]]) -> None:
        messages = list(chain.from_iterable(transcripts))
        if any([message.tool_messages for message in messages]):  # noqa: C419 - a list is faster
            transcripts = [
                [p for m in each for p in m.tool_messages or [m]] for each in transcripts
            ]
            messages = list(chain.from_iterable(transcripts))
        self.messages = messages
        self.counts["messages"] = list(map(len, transcripts))
        self.roles = [message.role for message in messages]
        self.errors = [message.error for message in messages]
        self.contents = [
            text if type(text := m.content) is str or text is None else flatten_content(text)
            for m in messages
        ]
        if [m for m in messages if m.requestor is None and m.role == "tool"]:
            for transcript in transcripts:
                _name_requestors(transcript)
        self._made = [
            [
                (index, m, call)
                for index, m in enumerate(each, 1)
                if m.tool_calls
                for call in m.tool_calls
            ]
            for each in transcripts
        ]

    def _take_calls(self) -> None:
        made = list(chain.from_iterable(self._made))
        self.counts["tool_calls"] = list(map(len, self._made))
        self.calls = [call for _, _, call in made]
        self.call_message_indexes = [index for index, _, _ in made]
        self.call_requestors = [call.requestor or _speaker(message) for _, message, call in made]
        self.call_columns = action_columns(self.calls, "call")

    def _take_grades(self) -> None:
        gold = list(map(_own_gold, self.entries))
        self.gold_columns, self.gold_hashes = gold_columns(gold)
        self.counts["gold_actions"] = [len(actions or ()) for actions in gold]
        self.action_checks = [check for each in self.grades for check in each.action_checks or ()]
        self.counts["action_checks"] = [len(each.action_checks or ()) for each in self.grades]
        self._outcomes = list(map(_outcome_checks, self.grades))
        self.outcome_checks = [check for each in self._outcomes for check in each]
        self.counts["outcome_checks"] = list(map(len, self._outcomes))
        self.breakdowns = [
            None if each.reward_breakdown is None else json_text(each.reward_breakdown)
            for each in self.grades
        ]
        self.db_matches = [each.db_check and each.db_check.db_match for each in self.grades]

    def _hash(self) -> None:
        errors = [error is True for error in self.errors]
        names, written = self.call_columns["name"], self.call_columns["arguments"]
        canonical = self.call_columns["canonical_arguments"]
        arguments = [a or b for a, b in zip(canonical, written, strict=True)]
        self.transcript_hashes = [
            fingerprints.transcript_hash(
                identity,
                (self.roles[m], self.contents[m], errors[m]),
                (self.call_message_indexes[c], self.call_requestors[c], names[c], arguments[c]),
            )
            for identity, m, c in zip(
                zip(self.source_ids, self.task_ids, self.trials, self.start_times, strict=True),
                spans(self.counts["messages"]),
                spans(self.counts["tool_calls"]),
                strict=True,
            )
        ]
        self.content_hashes = []
        self.grading_hashes = []
        for row, grades in enumerate(self.grades):
            matches = [check.action_match for check in grades.action_checks or ()]
            gold_hash = self.gold_hashes[row]
            content = fingerprints.content_hash(
                self.transcript_hashes[row],
                self.rewards[row],
                gold_hash if matches else None,
                matches,
            )
            rest = (
                gold_hash,
                self.simulations[row].termination_reason,
                self.db_matches[row],
                grades.reward_basis,
                {
                    kind: finite(part)
                    for kind, part in sorted((grades.reward_breakdown or {}).items())
                },
                [check[:3] for check in self._outcomes[row]],
            )
            self.content_hashes.append(content)
            self.grading_hashes.append(fingerprints.stable_hash((content, rest)))


def whole(number: float | None) -> int | None:
    return None if number is None else int(number)


def finite(number: object) -> float | None:
    return float(number) if isinstance(number, int | float) and math.isfinite(number) else None


def _speaker(message: Message) -> str:
    return "user" if message.role == "user" else "assistant"


def _name_requestors(transcript: list[Message]) -> None:
    """A result that does not say whose call it answers goes to whoever called last."""
    is_users = False
    for message in transcript:
        if message.role == "tool" and message.requestor is None:
            message.requestor = "user" if is_users else "assistant"
        if message.tool_calls:
            is_users = (message.tool_calls[-1].requestor or _speaker(message)) == "user"


def _own_gold(entry: Entry) -> list[Action] | None:
    """The gold that the record carries. With none, loading takes that of the run's task."""
    grades = entry.simulation.reward_info
    if grades and grades.action_checks:
        return [check.action for check in grades.action_checks]
    return task_gold(entry.task) if entry.task else None


def _outcome_checks(grades: RewardInfo) -> list[OutcomeCheck]:
    text = flatten_content
    checks = [
        OutcomeCheck("COMMUNICATE", text(check.info), check.met, text(check.justification))
        for check in grades.communicate_checks or ()
    ]
    for state in grades.env_assertions or ():
        assertion = state.env_assertion or EnvAssertion()
        subject = _assertion_in_words(assertion)
        checks.append(OutcomeCheck("ENV_ASSERTION", subject, state.met, text(assertion.message)))
    return checks + [
        OutcomeCheck("NL_ASSERTION", text(check.nl_assertion), check.met, text(check.justification))
        for check in grades.nl_assertions or ()
    ]


def _assertion_in_words(assertion: EnvAssertion) -> str | None:
    if assertion.func_name is None:
        return None
    negation = "not " if assertion.assert_value is False else ""
    return f"{negation}{assertion.func_name}({json_text(assertion.arguments or {})})"
