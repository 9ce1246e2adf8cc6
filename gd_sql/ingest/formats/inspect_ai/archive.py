"""An .eval file: a ZIP archive with a header, and one JSON member for each sample."""

import copy
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from gd_sql.ingest import limits
from gd_sql.ingest.formats.values import decode
from gd_sql.ingest.limits import Foreign, Unreadable

T = TypeVar("T")

# A log that is still being written has no header.json yet, only the start of its journal.
_HEADERS = ("header.json", "_journal/start.json")
_ZSTANDARD = 93
# Each sample repeats the domain's database several times, so these pack far tighter than results.
MAX_RATIO = 1000


class Archive:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self._file = file
        # A sample that was written again supersedes its namesake.
        self._members = {member.filename: member for member in file.infolist()}

    def header(self, kind: type[T]) -> T:
        if not (name := next((name for name in _HEADERS if name in self._members), None)):
            raise Foreign("not a results file: to be an Inspect log it lacks `header.json`")
        return self._decoded(name, kind)

    def samples(self, kind: type[T]) -> Iterator[T]:
        for name in self._members:
            if name.startswith("samples/") and name.endswith(".json"):
                yield self._decoded(name, kind)

    def _decoded(self, name: str, kind: type[T]) -> T:
        member = self._members[name]
        if member.file_size > limits.MAX_VALUE_BYTES:
            raise Unreadable(f"{name} is past the limit of {limits.MAX_VALUE_BYTES >> 20} MiB")
        try:
            return decode(self._unpacked(member), kind)
        except Unreadable as fault:
            raise Unreadable(f"{name}: {fault.cause}") from None

    def _unpacked(self, member: zipfile.ZipInfo) -> bytes:
        if member.compress_type != _ZSTANDARD:
            with self._file.open(member) as stream:
                return stream.read(member.file_size)
        import pyarrow as pa

        # Before Python 3.14, zipfile lacks Zstandard. So it is asked for the bytes as they lie.
        packed = copy.copy(member)
        packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
        del packed.CRC
        text: bytes = pa.decompress(self._file.read(packed), member.file_size, "zstd", asbytes=True)
        if zlib.crc32(text) != member.CRC:
            raise zipfile.BadZipFile
        return text


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    with path.open("rb") as stream:
        if stream.read(2) != b"PK":
            raise Foreign("not a results file: an Inspect .eval log is a ZIP archive")
        try:
            with zipfile.ZipFile(stream) as file:
                size = sum(member.file_size for member in file.infolist())
                if size > max(limits.GZIP_RATIO_FLOOR_BYTES, MAX_RATIO * path.stat().st_size):
                    raise Unreadable(f"it expands past the limit of {MAX_RATIO} times its size")
                yield Archive(file)
        # What zipfile and the decompressors raise, the last for a member with a password.
        except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError, RuntimeError):
            raise Unreadable("the archive is cut short or damaged") from None
