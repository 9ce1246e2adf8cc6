"""A sample's score. Only its explanation says which check failed, and only the first that did."""

from typing import Any

from msgspec import Struct

from gd_sql.ingest.formats.model import (
    CommunicateCheck,
    DbCheck,
    EnvAssertion,
    EnvAssertionCheck,
    RewardInfo,
)
from gd_sql.ingest.formats.values import convert

_LETTERS = {"C": 1.0, "P": 0.5, "I": 0.0, "N": 0.0}
_SIGNS_OF_FAILURE = {
    "COMMUNICATE": "did not communicate the following required info:",
    "ENV_ASSERTION": "Environment assertion failed for",
    "ACTION": "Missing required actions",
    "DB": "does not match",
}
_SIGNS_OF_AN_EQUAL_DATABASE = ("database matches", "Database state matches")


class Score(Struct, gc=False):
    value: str | float | bool | list[Any] | dict[str, Any] | None = None
    explanation: str | None = None


class _Criteria(Struct, gc=False):
    communicate_info: list[str] | None = None
    env_assertions: list[EnvAssertion] | None = None
    reward_basis: list[str] | None = None


def reward_info(score: Score, evaluation_criteria: object) -> RewardInfo:
    criteria, words = convert(evaluation_criteria or {}, _Criteria), score.explanation or ""
    grades = RewardInfo(_reward(score.value), reward_basis=criteria.reward_basis)
    failed = next((kind for kind, sign in _SIGNS_OF_FAILURE.items() if sign in words), None)
    if failed:
        grades.reward_breakdown = {failed: 0.0}
    # What was said is checked only after the database has matched.
    if failed in ("DB", "COMMUNICATE") or any(s in words for s in _SIGNS_OF_AN_EQUAL_DATABASE):
        grades.db_check = DbCheck(failed != "DB")
    if failed == "COMMUNICATE":
        unsaid = words.partition(_SIGNS_OF_FAILURE[failed])[2].removesuffix(".") + ", "
        grades.communicate_checks = [
            CommunicateCheck(fact, f" {fact}, " not in unsaid)
            for fact in criteria.communicate_info or ()
        ]
    grades.env_assertions = [
        EnvAssertionCheck(assertion, met=False)
        for assertion in criteria.env_assertions or ()
        if f"failed for {assertion.func_name} with arguments {assertion.arguments}." in words
    ]
    return grades


def _reward(value: object) -> float | None:
    if isinstance(value, str):
        return _LETTERS.get(value)
    return float(value) if isinstance(value, float | bool) else None
