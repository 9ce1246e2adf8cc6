"""Waiting for another thread in a way that Ctrl-C can break."""

from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")

# On Windows, Ctrl-C does not break a wait with no limit.
WAIT_SECONDS = 0.2


def awaited(future: "Future[T]") -> T:
    # A future that was cancelled before it began is done, though `wait` never reports it.
    while not future.done():
        wait([future], WAIT_SECONDS)
    return future.result()
