"""Opening a results file, plain or gzipped."""

import gzip
import hashlib
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from pathlib import Path

import msgspec

from gd_sql.ingest.formats import limits
from gd_sql.ingest.formats.limits import NOT_UTF8, Unreadable


def is_gzip(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


class _BoundedGzip(gzip.GzipFile):
    def read(self, size: int | None = -1) -> bytes:
        data = super().read(size)
        assert self.myfileobj is not None
        allowed = max(limits.GZIP_RATIO_FLOOR_BYTES, limits.MAX_GZIP_RATIO * self.myfileobj.tell())
        if self.tell() > min(allowed, limits.MAX_GZIP_BYTES):
            raise Unreadable(
                f"the gzip expands past the limit ({limits.MAX_GZIP_RATIO} times its size, or "
                f"{limits.MAX_GZIP_BYTES >> 30} GiB). If you trust it, unpack it first"
            )
        return data


@contextmanager
def open_json(path: Path) -> Iterator[BufferedIOBase]:
    try:
        with _BoundedGzip(path) if is_gzip(path) else path.open("rb") as file:
            yield file
    except EOFError:
        raise Unreadable("the gzip is cut short") from None
    except (gzip.BadGzipFile, zlib.error):
        raise Unreadable("not a sound gzip file") from None
    except OSError as error:
        raise Unreadable(error.strerror or "cannot be read") from None
    except RecursionError:
        raise Unreadable("nested more deeply than the limit") from None
    except (UnicodeDecodeError, msgspec.DecodeError):  # From a key, which is decoded unguarded.
        raise Unreadable(NOT_UTF8) from None


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def line_at(path: Path, offset: int) -> int:
    line = 1
    with open_json(path) as file:
        while offset > 0 and (block := file.read(min(offset, 2**22))):
            line += block.count(b"\n")
            offset -= len(block)
    return line
