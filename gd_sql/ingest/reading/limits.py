"""The limits on input, which docs/inputs.md states, and the ways in which reading fails."""

MAX_VALUE_BYTES = 128 * 2**20
MAX_ARGUMENT_DEPTH = 100

# Results compress about 10 to 1. The floor lets a small, very repetitive file through.
MAX_GZIP_RATIO = 200
GZIP_RATIO_FLOOR_BYTES = 256 * 2**20
MAX_GZIP_BYTES = 64 * 2**30

NOT_UTF8 = "the text is not UTF-8. Save the file as UTF-8"


class Unreadable(Exception):
    """Input that cannot be read. The caller adds the file and the simulation."""

    def __init__(self, cause: str, offset: int | None = None) -> None:
        super().__init__(cause, offset)
        self.cause = cause
        self.offset = offset


class BadSimulation(Unreadable):
    """A fault in the list of simulations, just after those read so far."""


class Foreign(Unreadable):
    """Sound JSON that holds no results."""
