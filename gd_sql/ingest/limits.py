"""The limits on input, which docs/inputs.md states, and the ways in which reading fails."""

MAX_VALUE_BYTES = 128 * 2**20
MAX_ARGUMENT_DEPTH = 100

# Matching compares each call of a conversation with each of its gold actions of the same tool.
MAX_GOLD_ACTIONS = 1000
MAX_COMPARISONS = 1_000_000

# Results compress about 10 to 1. The floor lets a small, very repetitive file through.
MAX_GZIP_RATIO = 200
GZIP_RATIO_FLOOR_BYTES = 256 * 2**20
MAX_GZIP_BYTES = 64 * 2**30


class Unreadable(Exception):
    """Input that cannot be read. The caller adds the file and the simulation."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause, offset)
        self.cause = cause
        self.offset = offset


class BadSimulation(Unreadable):
    """A fault in the simulation that follows those read so far."""


class Foreign(Unreadable):
    """A sound file that holds no results."""


def too_large(offset: int) -> Unreadable:
    return Unreadable(f"one value is larger than the limit of {MAX_VALUE_BYTES >> 20} MiB", offset)
