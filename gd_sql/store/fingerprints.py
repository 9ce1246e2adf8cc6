"""The hashes that recognise a simulation. They rest on facts alone, never on what SQL derives.

Warehouses hold them, so a change here needs a migration that works them out again.
"""

from collections.abc import Sequence
from datetime import datetime

import msgspec
import xxhash

_pack = msgspec.msgpack.Encoder().encode


def stable_hash(value: object) -> int:
    """A hash that is the same in every process and release, and fits a BIGINT."""
    return xxhash.xxh3_64_intdigest(_pack(value)) >> 1


def transcript_hash(
    identity: tuple[str | None, str | None, int | None, datetime | None],
    messages: tuple[Sequence[str], Sequence[str | None], Sequence[bool]],
    calls: tuple[Sequence[int], Sequence[str], Sequence[str], Sequence[bytes]],
) -> int:
    """Leaves out what only some formats keep, such as call ids, costs and reasoning.

    identity: the id in the file, the task, the trial and the start time.
    messages: their roles, contents and error flags.
    calls: their message indexes, requestors, names and canonical arguments.
    """
    return stable_hash((identity, messages, calls))


def content_hash(
    transcript: int, reward: float | None, gold_hash: int | None, matches: Sequence[bool]
) -> int:
    """`gold_hash` is of the gold in the action checks, and `matches` are their verdicts."""
    return stable_hash((transcript, reward, gold_hash, matches))
