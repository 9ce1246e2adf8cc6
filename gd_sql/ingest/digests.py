"""The digests that tell whether a file has the bytes that a run was read from."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path

import xxhash


def xxh128(content: bytes) -> str:
    return xxhash.xxh3_128_hexdigest(content)


def file_xxh128(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()


def joined_xxh128(digests: Iterable[str]) -> str:
    """Of a run that lies in several files."""
    return xxh128("".join(digests).encode())


def file_sha256(path: str | Path) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def sha256_as_in_format_1(path: Path, members: Sequence[str] | None) -> str:
    if members is None:
        return file_sha256(path)
    return hashlib.sha256("".join(map(file_sha256, (str(path), *members))).encode()).hexdigest()
