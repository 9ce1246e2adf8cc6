"""A file that may hold runs, and how to tell that it has changed."""

import os
from dataclasses import dataclass, field
from pathlib import Path

import xxhash

from gd_sql.errors import InputError


@dataclass(eq=False)
class Source:
    """In the directory format it has `members`: the files of its simulations, in order.

    Paths of members are text, since making ten thousand Path objects takes longer than their stats.
    """

    path: Path
    is_named: bool
    members: tuple[str, ...] | None = None
    encoding: str | None = None
    sizes: list[int] = field(default_factory=list)
    stamp: str = ""

    def measure(self) -> None:
        """Note each file's size, and a stamp that changes whenever a file does."""
        if any("\ud800" <= character <= "\udfff" for character in str(self.path)):
            raise InputError(self.path, "its path is not valid Unicode. Rename it")
        self.sizes, self.stamp = self._measures()

    def check_unchanged(self) -> None:
        if self._measures()[1] != self.stamp:
            raise InputError(self.path, "it changed while it was being read. Try again")

    def _measures(self) -> tuple[list[int], str]:
        try:
            stats = map(os.stat, (str(self.path), *(self.members or ())))
            changes = [(stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for stat in stats]
        except OSError as error:
            raise InputError(error.filename, error.strerror or "cannot be read") from None
        return [size for size, _, _ in changes], xxhash.xxh3_128_hexdigest(repr(changes).encode())
