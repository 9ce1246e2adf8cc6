"""Walking a JSON document of any size through a small buffer, with msgspec doing the parsing."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

import msgspec

from gd_sql.ingest import limits
from gd_sql.ingest.formats.values import decode, decoder
from gd_sql.ingest.limits import Unreadable, too_large
from gd_sql.ingest.reading import buffer
from gd_sql.ingest.reading.value_end import CUT_SHORT, value_length

_BETWEEN_OBJECTS = re.compile(rb"\}\s*(,)\s*\{")
_PLAIN_KEY = re.compile(rb'\s*"(\w*)"\s*:')


@cache
def _probe(keys: tuple[str, ...]) -> "msgspec.json.Decoder[Any]":
    """Fails to validate on the first of these keys that has a value, and so reads no further."""
    return decoder(msgspec.defstruct("Probe", [(key, None, None) for key in keys]))


def _spaced_as(boundary: bytes) -> re.Pattern[bytes]:
    return re.compile(b"(,)".join(map(re.escape, boundary.split(b","))))


class JsonStream(buffer.Buffer):
    """Methods that take `keys` guess where a list's elements begin by those keys."""

    _guess_after = 0
    _has_guessed_the_end = False
    _between_elements = _BETWEEN_OBJECTS

    def take(self, allowed: bytes) -> bytes:
        """Consume one of the punctuation marks in `allowed`."""
        mark = self.peek()
        if not mark:
            raise Unreadable(CUT_SHORT, self.offset)
        if mark not in allowed:
            expected = " or ".join(map(repr, allowed.decode()))
            raise Unreadable(f"not valid JSON: expected {expected}", self.offset)
        self._at += 1
        return mark

    def finish(self) -> None:
        if self.peek():
            cause = "more text follows the end. JSON Lines need a .jsonl name, and a record a line"
            raise Unreadable(f"not valid JSON: {cause}", self.offset)

    def key(self) -> str:
        if plain := _PLAIN_KEY.match(self._data, self._at):
            self._at = plain.end()
            return plain[1].decode()
        if self.peek() != b'"':
            self.take(b'"')
        name = decode(self.value(), str)
        self.take(b":")
        return name

    def value(self, *, consume: bool = True) -> memoryview:
        """The bytes of the next value."""
        self.peek()
        while (length := value_length(self._rest(), self.offset, is_all=self._is_drained)) is None:
            self._grow()
        if length > limits.MAX_VALUE_BYTES:
            raise too_large(self.offset)
        found = self._rest()[:length]
        self._at += length if consume else 0
        return found

    def last_value(self, kind: type[Any]) -> Any:
        """Decode the rest of the document: in one pass, if it is all in hand and plain."""
        if self._is_drained and len(self._data) <= limits.MAX_VALUE_BYTES:
            try:
                return decoder(kind).decode(self._rest())
            except ValueError:
                pass  # Measuring it finds the fault's place.
        found = decode(self.value(), kind)
        self.finish()
        return found

    def elements(self, kind: type[Any], keys: tuple[str, ...]) -> Iterator[list[Any]]:
        """Decode the list that the stream is inside, up to its `]` or to an element past `stop`."""
        while self.peek() != b"]" and self.offset < self._stop:
            yield self._decode_many(kind, keys) or [self._decode_one(kind)]
            if self.peek() != b"]":
                self.take(b",]")
                if self.peek() == b"]":
                    raise Unreadable("not valid JSON: a comma ends the list", self.offset)

    def skip_to_likely_element(self, keys: tuple[str, ...]) -> bool:
        """Move to what looks like the start of an element. The caller must verify the guess."""
        while not (found := self._guess_boundary(self._at, keys)):
            if self._is_drained or self._data_offset + len(self._data) > self._stop:
                return False
            self._at = max(self._at, len(self._data) - buffer.MARGIN_BYTES // 2)
            self._read_more()
        self._at = found.end() - 1
        return True

    def _decode_one(self, kind: type[Any]) -> Any:
        start = self.offset
        text = self.value()
        self._expect(len(text))
        try:
            return decode(text, kind)
        except Unreadable as fault:
            raise Unreadable(fault.cause, start) from None

    def _decode_many(self, kind: type[Any], keys: tuple[str, ...]) -> list[Any]:
        """Decode most of the buffer in one pass, or nothing, in which case go one by one.

        The cut is a guess. It is safe: starting at a true element, only a true cut parses.
        """
        if len(self._data) - self._at < 2 * self._margin and not self._is_drained:
            self._read_more()
        if len(self._data) - self._at > min(8 * self._block, limits.MAX_VALUE_BYTES):
            return []  # It grew for a huge element. One by one, each is held to the limit.
        stop = self._stop - self._data_offset
        if self._is_drained and stop >= len(self._data) and not self._has_guessed_the_end:
            self._has_guessed_the_end = True
            if found_all := self._decode_up_to(self._data.rfind(b"]"), kind):
                return found_all
        target = min(len(self._data) - self._margin, stop - 1)
        if self.offset < self._guess_after or target <= self._at:
            return []
        found = self._guess_boundary(target, keys)
        # In an indented file, the same spacing rules out the objects inside an element.
        self._between_elements = _spaced_as(found[0]) if found else _BETWEEN_OBJECTS
        self._guess_after = self._data_offset + (found.end() - 1 if found else target)
        return self._decode_up_to(found.start(1), kind) if found else []

    def _decode_up_to(self, cut: int, kind: type[Any]) -> list[Any]:
        data, before = self._data, self._at - 1
        if cut <= self._at:
            return []
        covered = data[before], data[cut]
        data[before], data[cut] = b"[]"
        try:
            text = memoryview(data)[before : cut + 1]
            elements: list[Any] = decoder(list[kind]).decode(text)  # type: ignore[valid-type]
        except (ValueError, RecursionError):
            return []
        finally:
            data[before], data[cut] = covered
        self._at = cut
        return elements

    def _guess_boundary(self, start: int, keys: tuple[str, ...]) -> re.Match[bytes] | None:
        data, probe = memoryview(self._data), _probe(keys).decode
        for found in self._between_elements.finditer(self._data, start):
            try:
                probe(data[found.end() - 1 :])
            except msgspec.ValidationError:
                return found
            except (ValueError, RecursionError):
                continue
        return None
