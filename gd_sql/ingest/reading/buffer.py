"""A moving window on a file."""

import codecs
import re
import sys

from gd_sql.ingest import limits
from gd_sql.ingest.formats.values import NOT_UTF8
from gd_sql.ingest.limits import Unreadable, too_large
from gd_sql.ingest.reading import files

MARGIN_BYTES = 96 * 2**10
_MOST_MARGIN_BYTES = 4 * 2**20
_MARGINS_IN_A_BLOCK = 4

_NOT_SPACE = re.compile(rb"[^ \t\r\n]")


class Buffer:
    """A position in a file. `stop` is where the reader of this stretch leaves off."""

    def __init__(self, read: files.Read, start: int = 0, stop: int = sys.maxsize) -> None:
        self._read = read
        self._stop = stop
        self._data = bytearray()
        self._data_offset = start
        self._at = 0
        self._is_drained = False
        self._margin, self._block = MARGIN_BYTES, files.BLOCK_BYTES
        self._read_more()
        if start == 0 and self._data.startswith(codecs.BOM_UTF8, self._at):
            self._at += len(codecs.BOM_UTF8)
        elif start == 0 and b"\0" in self._data[:5]:  # As in UTF-16.
            raise Unreadable(NOT_UTF8)

    @property
    def offset(self) -> int:
        return self._data_offset + self._at

    def peek(self) -> bytes:
        """Move to the next byte that is not white space and return it, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._data, self._at)):
            self._at = len(self._data)
            if self._is_drained:
                return b""
            self._read_more()
        self._at = found.start()
        return found[0]

    def _expect(self, size: int) -> None:
        """Read so far ahead that the margin holds the start of a record, if they have this size."""
        if (margin := min(size + size // 4, _MOST_MARGIN_BYTES)) > self._margin:
            self._margin, self._block = margin, _MARGINS_IN_A_BLOCK * margin

    def _rest(self) -> memoryview:
        return memoryview(self._data)[self._at :]

    def _grow(self) -> None:
        """Read more of a value that the window does not yet hold whole."""
        if len(self._data) - self._at > limits.MAX_VALUE_BYTES:
            raise too_large(self.offset)
        self._read_more()

    def _read_more(self) -> None:
        rest = self._rest()
        to_stop = max(self._stop - self.offset - len(rest), 0)
        wanted = max(min(self._block, to_stop + self._margin), len(rest))
        wanted = min(wanted, max(limits.MAX_VALUE_BYTES - len(rest), 0) + MARGIN_BYTES)
        # The spare byte lets a list's elements be put in brackets where they lie.
        blocks: list[bytes | memoryview] = [b" ", rest]
        while wanted > 0 and (block := self._read(wanted)):
            blocks.append(block)
            wanted -= len(block)
        self._is_drained = wanted > 0
        self._data_offset = self.offset - 1
        self._data = bytearray().join(blocks)
        self._at = 1
