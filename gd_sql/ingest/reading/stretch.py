"""Reading one file, or the records that start in a stretch of it."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path

from gd_sql.ingest.formats.model import Entry, Header
from gd_sql.ingest.limits import Unreadable
from gd_sql.ingest.reading import files
from gd_sql.ingest.reading.document import Document, Layout, Shape, converted
from gd_sql.ingest.reading.json_lines import JsonLines
from gd_sql.ingest.reading.json_stream import JsonStream
from gd_sql.ingest.reading.names import container_format, is_lines
from gd_sql.ingest.reading.recognising import envelope_format, foreign, members_of, record_format


@dataclass(slots=True)
class Stretch:
    """Reading fills in the shape, and moves `start` and `end` to where it began and left off.

    With `is_start_known` false, it begins at what looks like a record. `end` is None at the end of
    the file, and `start` is None if no record was found.
    """

    path: str
    encoding: str | None = None
    shape: Shape | None = None
    start: int | None = 0
    stop: int = sys.maxsize
    is_start_known: bool = True
    end: int | None = None

    def recognise(self) -> Shape:
        """The shape of the file, from as little of it as will tell. `end` is its first record."""
        if found := container_format(self.path):
            return Shape(found.name, Layout.CONTAINER)
        if is_lines(self.path):
            with self._opened() as read:
                if shape := _shape_of_lines(JsonLines(read, stop=0)):
                    self.end = 0
                    return shape
        with self._opened() as read:
            stream = JsonStream(read, stop=0)
            shape = Document(stream).shape
            self.end = stream.offset
            return shape

    def read(
        self, content: bytes | None = None, on_block: Callable[[int], None] = lambda _: None
    ) -> Iterator[Entry | Header]:
        """`content` is the file, if it is in hand. `on_block` is told the size of each read."""

        def source() -> AbstractContextManager[files.Read]:
            return self._opened() if content is None else nullcontext(BytesIO(content).read)

        def counted(read: files.Read) -> files.Read:
            def read_and_tell(size: int) -> bytes:
                on_block(len(block := read(size)))
                return block

            return read_and_tell

        if not self.shape and (is_lines(self.path) or container_format(self.path)):
            shape = self.recognise()
            self.shape = shape if shape.layout in (Layout.LINES, Layout.CONTAINER) else None
            self.end = None
        layout = self.shape and self.shape.layout
        if self.shape and (container := self.shape.format.container) and layout is Layout.CONTAINER:
            with files.faults_explained():
                yield from container.read(Path(self.path))
            return
        if layout is not Layout.RECORD:
            with source() as read:
                reader = self._read_lines if layout is Layout.LINES else self._read_document
                yield from reader(counted(read))
        if self.shape and self.shape.layout is Layout.RECORD:
            with source() as read:
                record = JsonStream(counted(read)).last_value(self.shape.format.record)
            yield self.shape.format.convert(record)

    def _opened(self) -> AbstractContextManager[files.Read]:
        return files.opened(self.path, self.encoding, self.start or 0)

    def _read_lines(self, read: files.Read) -> Iterator[Entry]:
        assert self.shape
        lines = JsonLines(read, self.start or 0, self.stop)
        if not self.is_start_known:
            is_found = lines.skip_to_next_line()
            self.start = lines.offset if is_found else None
        yield from converted(lines.records(self.shape.format.record), self.shape)
        self.end = lines.offset if lines.peek() else None

    def _read_document(self, read: files.Read) -> Iterator[Entry | Header]:
        stream = JsonStream(read, self.start or 0, self.stop)
        if self.shape and not self.is_start_known:
            if not stream.skip_to_likely_element(self.shape.keys):
                self.start = None
                return
            self.start = stream.offset
        document = Document(stream, self.shape)
        self.shape = document.shape
        if self.shape.layout is not Layout.RECORD:
            yield from document.read()
            self.end = None if document.is_finished else stream.offset


def _shape_of_lines(lines: JsonLines) -> Shape | None:
    """None if the file is to be read as one document after all."""
    if not lines.peek():
        raise Unreadable("the file is empty")
    if lines.peek() == b"[":
        return None
    members = members_of(lines.first_value())
    if found := record_format(members):
        return Shape(found.name, Layout.LINES)
    if envelope_format(members):
        return None
    raise foreign(members)
