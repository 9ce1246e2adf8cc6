"""What a format must say about itself. Packing, streaming, identity and loading are shared."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gd_sql.ingest.formats.model import Entry, Header


@dataclass(frozen=True)
class Envelope:
    """A JSON object that holds the list of records beside facts about their run."""

    key: str
    """The member that holds the list."""
    marks: str
    """Paths, joined by `|`, of which any shows that an object is this envelope."""
    header: type[Any]
    """A Struct of the other members that are read. Each needs a default: a large file is read in
    parts, and each part sees only the members before or after the list."""
    convert: Callable[[Any], Header]
    folder: str | None = None
    """If the records may lie one to a file in a folder beside the envelope, that folder's name."""


@dataclass(frozen=True)
class Container:
    """A kind of file that is not JSON text, and that the format opens itself."""

    suffix: str
    read: Callable[[Path], Iterable[Header | Entry]]


@dataclass(frozen=True)
class Format:
    """One kind of record. It is read alone, in a list, or as JSON Lines, gzipped or not.

    Its functions may raise Unreadable to refuse a file, or Foreign to have it skipped.
    """

    name: str
    """Stored as runs.source_format."""
    title: str
    """One record in words, for messages: "a chat log"."""
    needs: tuple[str, ...]
    """The keys that mark a record. "a|b" means either, and "a.b" means b inside a."""
    record: type[Any]
    """The Struct that a record is decoded to."""
    convert: Callable[[Any], Entry]
    usual: tuple[str, ...] = ()
    """Other keys of a record. A file that has three of them is told what it lacks."""
    name_alone: str | None = None
    """Stored in place of `name` for a file that is one record."""
    joins_folder: bool = False
    """Whether the files of one folder that are one record each make one run."""
    envelope: Envelope | None = None
    container: Container | None = None
    passes_over: tuple[str, ...] = ()
    """Names of folders that are read only if the user names them."""
