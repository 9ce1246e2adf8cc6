"""Reading JSON Lines: one record to a line."""

from collections.abc import Iterator
from typing import Any

from gd_sql.ingest import limits
from gd_sql.ingest.formats.values import decode, decoder
from gd_sql.ingest.limits import Unreadable, too_large
from gd_sql.ingest.reading.buffer import Buffer
from gd_sql.ingest.reading.value_end import value_length


class JsonLines(Buffer):
    def skip_to_next_line(self) -> bool:
        self._at = self._line_end()
        return bool(self.peek())

    def first_value(self) -> memoryview:
        """The record on this line, which stays to be read."""
        end = self._line_end()
        line = memoryview(self._data)[self._at : end]
        try:
            length = value_length(line, self.offset, is_all=True) or 0
        except Unreadable as fault:
            if end + 1 < len(self._data) and fault.offset == self.offset + len(line):
                raise Unreadable("the line is no whole JSON value", self.offset) from None
            raise
        if bytes(line[length:]).strip():
            raise Unreadable("not valid JSON: more text follows on the line", self.offset + length)
        return line

    def records(self, kind: type[Any]) -> Iterator[list[Any]]:
        """Decode the lines that start before `stop`."""
        while self.peek() and self.offset < self._stop:
            start, end = self.offset, self._line_end()
            line = memoryview(self._data)[self._at : end]
            try:
                record = decoder(kind).decode(line)
            except (ValueError, RecursionError):
                line = self.first_value()
                try:
                    record = decode(line, kind)
                except Unreadable as fault:
                    raise Unreadable(fault.cause, start) from None
            self._at = end
            yield [record]

    def _line_end(self) -> int:
        while (end := self._data.find(b"\n", self._at)) < 0 and not self._is_drained:
            self._grow()
        end = len(self._data) if end < 0 else end
        if end - self._at > limits.MAX_VALUE_BYTES:
            raise too_large(self.offset)
        return end
