"""Recognising a JSON document, and reading its entries in order."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any, NamedTuple

import msgspec

from gd_sql.ingest.formats import FORMATS
from gd_sql.ingest.formats.interface import Format
from gd_sql.ingest.formats.model import Entry, Header
from gd_sql.ingest.formats.values import decode
from gd_sql.ingest.limits import BadSimulation, Foreign, Unreadable
from gd_sql.ingest.reading.json_stream import JsonStream
from gd_sql.ingest.reading.recognising import (
    envelope_format,
    foreign,
    has,
    members_of,
    record_format,
    top_keys,
)

_ENVELOPES = {each.envelope.key: each for each in FORMATS.values() if each.envelope}
_PATHS = [
    *(paths for each in FORMATS.values() for paths in (*each.needs, *each.usual)),
    *(each.envelope.marks for each in FORMATS.values() if each.envelope),
]
_HEADER_KEYS = {
    each.name: [field.encode_name for field in msgspec.structs.fields(each.envelope.header)]
    for each in FORMATS.values()
    if each.envelope
}
_KEYS_READ = {*_ENVELOPES}.union(*_HEADER_KEYS.values())
_KEYS_KEPT = _KEYS_READ.union(*map(top_keys, _PATHS))


class Layout(Enum):
    RECORD = auto()
    LIST = auto()
    LINES = auto()
    ENVELOPE = auto()
    HEADER_ONLY = auto()  # An envelope with no records: an empty run, or a directory's index.
    CONTAINER = auto()


class Shape(NamedTuple):
    """What a file was found to be. The format goes by name, so that workers can be told it."""

    format_name: str
    layout: Layout

    @property
    def format(self) -> Format:
        return FORMATS[self.format_name]

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for need in self.format.needs for key in top_keys(need)))


def converted(batches: Iterator[list[Any]], shape: Shape) -> Iterator[Entry]:
    convert = shape.format.convert
    try:
        for records in batches:
            yield from map(convert, records)
    except Foreign:
        raise
    except Unreadable as fault:
        raise BadSimulation(fault.cause, fault.offset) from None


class Document:
    """A document from its start or, if its shape is given, from inside its list."""

    def __init__(self, stream: JsonStream, shape: Shape | None = None) -> None:
        self.is_finished = False
        self._stream = stream
        self._members: dict[str, memoryview] = {}
        self._list_key = shape.format.envelope.key if shape and shape.format.envelope else None
        self.shape = shape or self._open()

    def read(self) -> Iterator[Entry | Header]:
        """What lies before the stream's stop. A file that is one record must be read anew."""
        stream, shape = self._stream, self.shape
        if shape.layout is not Layout.HEADER_ONLY:
            yield from converted(stream.elements(shape.format.record, shape.keys), shape)
            if stream.peek() != b"]":
                yield from self._header()
                return
            stream.take(b"]")
            if shape.layout is Layout.ENVELOPE:
                self._read_members(stream.take(b",}"))
        stream.finish()
        yield from self._header()
        self.is_finished = True

    def _header(self) -> Iterator[Header]:
        if (envelope := self.shape.format.envelope) and self._members:
            keys = [key for key in _HEADER_KEYS[self.shape.format_name] if key in self._members]
            text = b",".join(b'"%b":%b' % (key.encode(), bytes(self._members[key])) for key in keys)
            yield envelope.convert(decode(b"{%b}" % text, envelope.header))

    def _open(self) -> Shape:
        stream = self._stream
        first = stream.peek()
        if not first:
            raise Unreadable("the file is empty")
        if first == b"[":
            stream.take(b"[")
            members = {} if stream.peek() == b"]" else members_of(stream.value(consume=False))
            if found := record_format(members):
                return Shape(found.name, Layout.LIST)
            raise foreign(members)
        if first != b"{":
            stream.value()
            raise foreign({})
        stream.take(b"{")
        if found := self._read_members(stream.take(b"}") if stream.peek() == b"}" else b","):
            return Shape(found.name, Layout.ENVELOPE)
        if found := record_format(self._members):
            return Shape(found.name, Layout.RECORD)
        if found := envelope_format(self._members):
            return Shape(found.name, Layout.HEADER_ONLY)
        stream.finish()
        raise foreign(self._members)

    def _read_members(self, mark: bytes) -> Format | None:
        """Read to the end of the object, or stop inside an envelope's list and give its format."""
        stream = self._stream
        while mark == b",":
            key = stream.key()
            if key in _KEYS_READ and (key in self._members or key == self._list_key):
                raise Unreadable(f"the key `{key}` appears twice", stream.offset)
            if key in _ENVELOPES and not self._list_key:
                if self._enter_list(key, _ENVELOPES[key]):
                    self._list_key = key
                    return _ENVELOPES[key]
            elif key in _KEYS_KEPT:
                self._members[key] = stream.value()
            else:
                stream.value()
            mark = stream.take(b",}")
        return None

    def _enter_list(self, key: str, candidate: Format) -> bool:
        """Stop before the first record, or else pass over the value."""
        stream = self._stream
        is_marked = envelope_format(self._members) is candidate
        if stream.peek() != b"[":
            if bytes(value := stream.value()).strip() == b"null":
                self._members[key] = value
            elif is_marked:
                raise Unreadable(f"`{key}` is not a list")
            return False
        stream.take(b"[")
        if stream.peek() == b"]":
            stream.take(b"]")
            self._members[key] = memoryview(b"[]")
            return False
        if is_marked:
            return True
        first = members_of(stream.value(consume=False))
        if any(has(first, need) for need in candidate.needs):
            return True
        stream.value()
        while stream.take(b",]") == b",":
            stream.value()
        return False
