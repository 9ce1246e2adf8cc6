"""Walking a JSON document of any size through a small buffer, with msgspec doing the parsing."""

import codecs
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedIOBase
from typing import TypeVar

import msgspec

from gd_sql.ingest.formats import limits
from gd_sql.ingest.formats.limits import NOT_UTF8, Unreadable

T = TypeVar("T")

BLOCK_BYTES = 8 * 2**20
_MARGIN_BYTES = 128 * 2**10
_CUT_SHORT = "the JSON is cut short, as when a run is killed while saving"

_NOT_SPACE = re.compile(rb"[^ \t\r\n]")
_BETWEEN_OBJECTS = re.compile(rb"\}\s*(,)\s*\{")
_COMPLAINT = re.compile(r"JSON is malformed: (.*) \(byte (\d+)\)")
_skip = msgspec.json.Decoder(msgspec.Raw).decode


class _Probe(msgspec.Struct):
    """Fails to validate on the first key that only a simulation has, so nothing more is read."""

    messages: bool = False
    ticks: bool = False
    traj: bool = False


_probe = msgspec.json.Decoder(_Probe).decode


class JsonStream:
    """A position in a JSON file. `stop` is where the reader of this stretch leaves off."""

    def __init__(self, file: BufferedIOBase, start: int = 0, stop: int = sys.maxsize) -> None:
        file.seek(start)
        self._file = file
        self._stop = stop
        self._data = b""
        self._data_offset = start
        self._at = 0
        self._is_drained = False
        self._guess_after = 0
        self._read_more()
        if start == 0 and self._data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise Unreadable("the text is UTF-16, not UTF-8. Save the file as UTF-8")
        if start == 0 and self._data.startswith(codecs.BOM_UTF8):
            self._at = len(codecs.BOM_UTF8)

    @property
    def offset(self) -> int:
        return self._data_offset + self._at

    def rewind(self, offset: int) -> None:
        if offset < self._data_offset:
            self._file.seek(offset)
            self._data, self._data_offset, self._is_drained = b"", offset, False
        self._at = offset - self._data_offset

    def peek(self) -> bytes:
        """Move to the next byte that is not white space and return it, or nothing at the end."""
        while not (found := _NOT_SPACE.search(self._data, self._at)):
            self._at = len(self._data)
            if self._is_drained:
                return b""
            self._read_more()
        self._at = found.start()
        return found[0]

    def take(self, allowed: bytes) -> bytes:
        """Consume one of the punctuation marks in `allowed`."""
        mark = self.peek()
        if not mark:
            raise Unreadable(_CUT_SHORT, self.offset)
        if mark not in allowed:
            expected = " or ".join(map(repr, allowed.decode()))
            raise Unreadable(f"not valid JSON: expected {expected}", self.offset)
        self._at += 1
        return mark

    def finish(self) -> None:
        if self.peek():
            raise Unreadable("not valid JSON: more text follows the end", self.offset)

    def key(self) -> str:
        if self.peek() != b'"':
            self.take(b'"')
        name = msgspec.json.decode(self.value(), type=str)
        self.take(b":")
        return name

    def value(self, *, consume: bool = True) -> memoryview:
        """The bytes of the next value."""
        self.peek()
        while (length := self._measure()) is None:
            self._check_size(len(self._data) - self._at)
            self._read_more()
        self._check_size(length)
        found = memoryview(self._data)[self._at : self._at + length]
        self._at += length if consume else 0
        return found

    def last_value(self, decoder: "msgspec.json.Decoder[T]") -> T:
        """Decode what should be the rest of the document: in one pass, if it is all in hand."""
        if self._is_drained and len(self._data) <= limits.MAX_VALUE_BYTES:
            with suppress(msgspec.DecodeError):  # Measuring it, below, finds the fault's place.
                found = decoder.decode(memoryview(self._data)[self._at :])
                self._at = len(self._data)
                return found
        try:
            return decoder.decode(self.value())
        except msgspec.DecodeError as error:
            raise Unreadable(wrong_type(error)) from None

    def elements(self, decoder: "msgspec.json.Decoder[list[T]]") -> Iterator[list[T]]:
        """Decode the list that the stream is inside, up to its `]` or to an element past `stop`."""
        while self.peek() != b"]" and self.offset < self._stop:
            if batch := self._decode_many(decoder):
                yield batch
            else:
                start = self.offset
                try:
                    yield decoder.decode(b"".join((b"[", self.value(), b"]")))
                except msgspec.DecodeError as error:
                    raise Unreadable(wrong_type(error, "$[0]"), start) from None
            if self.peek() != b"]":
                self.take(b",]")
                if self.peek() == b"]":
                    raise Unreadable("not valid JSON: a comma ends the list", self.offset)

    def skip_to_likely_simulation(self) -> bool:
        """Move to what looks like the start of a simulation. The caller must verify the guess."""
        while not (found := self._guess_boundary(self._at)):
            if self._is_drained or self._data_offset + len(self._data) > self._stop:
                return False
            self._at = max(self._at, len(self._data) - _MARGIN_BYTES // 2)
            self._read_more()
        self._at = found.end() - 1
        return True

    def _decode_many(self, decoder: "msgspec.json.Decoder[list[T]]") -> list[T]:
        """Decode most of the buffer in one pass, or nothing, in which case go one by one.

        The cut is a guess. It is safe: starting at a true element, only a true cut parses.
        """
        if len(self._data) - self._at < 2 * _MARGIN_BYTES and not self._is_drained:
            self._read_more()
        target = min(len(self._data) - _MARGIN_BYTES, self._stop - self._data_offset - 1)
        if self.offset < self._guess_after or not self._at < target < self._at + 2 * BLOCK_BYTES:
            return []
        found = self._guess_boundary(target)
        self._guess_after = self._data_offset + (found.end() - 1 if found else target)
        if not found:
            return []
        try:
            elements = memoryview(self._data)[self._at : found.start(1)]
            batch = decoder.decode(b"".join((b"[", elements, b"]")))
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            return []
        self._at = found.start(1)
        return batch

    def _guess_boundary(self, start: int) -> re.Match[bytes] | None:
        data = memoryview(self._data)
        for found in _BETWEEN_OBJECTS.finditer(self._data, start):
            try:
                _probe(data[found.end() - 1 :])
            except msgspec.ValidationError:
                return found
            except (msgspec.DecodeError, RecursionError):
                continue
        return None

    def _measure(self) -> int | None:
        """The length of the next value, or None if the buffer may hold only part of it."""
        rest = memoryview(self._data)[self._at :]
        try:
            _skip(rest)
        except msgspec.DecodeError as error:
            # msgspec reveals where a value ends only when it complains of what follows.
            complaint = _COMPLAINT.match(str(error))
            cause, at = (complaint[1], int(complaint[2])) if complaint else ("", len(rest))
            if cause == "trailing characters":
                return at - 1
            if at >= len(rest) - 1:
                if self._is_drained:
                    raise Unreadable(_CUT_SHORT, self.offset + len(rest)) from None
                return None
            if bytes(rest[at : at + 3]) in (b"NaN", b"Inf"):
                cause = "NaN and Infinity are not JSON numbers. Replace them with null"
            elif "end of hex escape" in cause or "escaped utf" in cause or "surrogate" in cause:
                cause = "a string holds half of a \\u surrogate pair"
            raise Unreadable(f"not valid JSON: {cause}", self.offset + at) from None
        return len(rest) if self._is_drained else None

    def _check_size(self, length: int) -> None:
        if length > limits.MAX_VALUE_BYTES:
            cause = f"one value is larger than the limit of {limits.MAX_VALUE_BYTES >> 20} MiB"
            raise Unreadable(cause, self.offset)

    def _read_more(self) -> None:
        rest = memoryview(self._data)[self._at :]
        to_stop = self._stop - self.offset - len(rest)
        size = max(min(BLOCK_BYTES, max(to_stop, 0) + _MARGIN_BYTES), len(rest))
        size = min(size, max(limits.MAX_VALUE_BYTES - len(rest), 0) + _MARGIN_BYTES)
        block = self._file.read(size)
        self._is_drained = len(block) < size
        self._data_offset = self.offset
        self._data = b"".join((rest, block)) if rest else block
        self._at = 0


def wrong_type(error: msgspec.DecodeError, root: str = "$") -> str:
    """msgspec's complaint, with its path made relative to the value that was decoded."""
    if not isinstance(error, msgspec.ValidationError):  # Skipping the value checked all but this.
        return NOT_UTF8
    text = str(error).replace(f" - at `{root}`", "").replace(f" - at `{root}", " at `")
    return text[0].lower() + text[1:].replace("`.", "`")
