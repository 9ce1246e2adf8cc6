"""A file's text as UTF-8 bytes, however it is packed."""

import codecs
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from gd_sql.ingest import limits
from gd_sql.ingest.formats.values import TOO_DEEP
from gd_sql.ingest.limits import Unreadable
from gd_sql.ingest.reading.names import is_gzip

Read = Callable[[int], bytes]
"""Gives the next bytes, about as many as are asked for, or none at the end."""

# Small enough that a block is still in the processor's cache when it is parsed.
BLOCK_BYTES = 2**18
# As much as a batch of rows is made from, so that unpacking goes on while one is built.
_UNPACKED_BYTES = 9 * 2**20


@contextmanager
def faults_explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise Unreadable(error.strerror or "cannot be read") from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None


@contextmanager
def opened(path: str, encoding: str | None = None, start: int = 0) -> Iterator[Read]:
    """Only a plain UTF-8 file can be read from a `start` other than 0."""
    with faults_explained(), ExitStack() as stack:
        file = stack.enter_context(Path(path).open("rb", buffering=0))
        file.seek(start)
        read: Read = stack.enter_context(_unpacked(path, file)) if is_gzip(path) else file.read
        yield _recoded(read, encoding) if encoding else read


def line_at(path: str, encoding: str | None, offset: int) -> int:
    line = 1
    with opened(path, encoding) as read:
        while offset > 0 and (block := read(BLOCK_BYTES)):
            line += block.count(b"\n", 0, offset)
            offset -= len(block)
    return line


@contextmanager
def _unpacked(path: str, file: BinaryIO) -> Iterator[Read]:
    """Unpacks the next block in a thread while the last one is parsed."""
    import pyarrow as pa  # Unlike the gzip module, it lets go of the interpreter for a whole block.

    if file.read(2) != b"\x1f\x8b":
        raise Unreadable("not a sound gzip file")
    unpacked, block = 0, pa.BufferReader(b"")
    ahead: Future[pa.Buffer]

    def unpack() -> pa.Buffer:
        nonlocal unpacked
        try:
            # It starts small, since recognising a file takes only its first bytes.
            # A plain `read` that fails never frees its bytes.
            found = stream.read_buffer(min(BLOCK_BYTES + unpacked, _UNPACKED_BYTES))
        except OSError:
            raise Unreadable("the gzip is cut short or damaged") from None
        unpacked += len(found)
        allowed = max(limits.GZIP_RATIO_FLOOR_BYTES, limits.MAX_GZIP_RATIO * packed.tell())
        if unpacked > min(allowed, limits.MAX_GZIP_BYTES):
            raise Unreadable(
                f"the gzip expands past the limit ({limits.MAX_GZIP_RATIO} times its size, or "
                f"{limits.MAX_GZIP_BYTES >> 30} GiB). If you trust it, unpack it first"
            )
        return found

    def read(size: int) -> bytes:
        nonlocal ahead, block
        if block.tell() == block.size():
            block, ahead = pa.BufferReader(ahead.result()), thread.submit(unpack)
        found: bytes = block.read(min(size, block.size() - block.tell()))
        return found

    with (
        pa.OSFile(path) as packed,
        pa.input_stream(packed, compression="gzip") as stream,
        ThreadPoolExecutor(1) as thread,
    ):
        ahead = thread.submit(unpack)
        try:
            yield read
        finally:
            del ahead  # Its error would hold the blocks in a cycle, until garbage is collected.


def _recoded(read: Read, encoding: str) -> Read:
    texts = codecs.iterdecode(iter(lambda: read(BLOCK_BYTES), b""), encoding)

    def read_recoded(_: int) -> bytes:
        try:
            return next(texts, "").encode()
        except UnicodeError:
            raise Unreadable(f"the text is not {encoding}, which --encoding names") from None

    return read_recoded
