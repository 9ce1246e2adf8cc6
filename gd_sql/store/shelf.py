"""The tables in which views are kept, which the threads of one session share."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from threading import Condition
from typing import NamedTuple

from gd_sql.store.waiting import WAIT_SECONDS


class Key(NamedTuple):
    """A view, and the settings that change its rows."""

    view: str
    settings: tuple[tuple[str, object], ...]


Plan = dict[Key, list[Key]]
"""Views to keep, each after the views under it, which it lists."""

_numbers = count()


class Shelf:
    """`ready` are the kept views that have the rows of the current range of simulations."""

    def __init__(self) -> None:
        self.tables: dict[Key, str] = {}
        self.ready: set[Key] = set()
        self._in_hand: set[Key] = set()
        self._changed = Condition()

    @staticmethod
    def new_table() -> str:
        """A temporary table would be seen by its own connection alone."""
        return f"memory.main.kept_{next(_numbers)}"

    @contextmanager
    def claim(self, wanted: Plan) -> Iterator[Key | None]:
        """The first view that no thread has in hand and that lacks none of the views under it.

        It is ready once the block ends well. None means that all are ready.
        """
        with self._changed:
            while (key := self._first_free(wanted)) is None and not self.ready >= wanted.keys():
                self._changed.wait(WAIT_SECONDS)
            claimed = {key} if key else set()
            self._in_hand |= claimed
        try:
            yield key
            with self._changed:
                self.ready |= claimed
        finally:
            with self._changed:
                self._in_hand -= claimed
                self._changed.notify_all()

    def _first_free(self, wanted: Plan) -> Key | None:
        lacking = wanted.keys() - self.ready
        free = (key for key in wanted if key in lacking and key not in self._in_hand)
        return next((key for key in free if lacking.isdisjoint(wanted[key])), None)
