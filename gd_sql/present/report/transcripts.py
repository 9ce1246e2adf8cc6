"""The transcripts that the page holds, packed so that it unpacks only those that are opened."""

import base64
import zlib
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import msgspec

from gd_sql.analysis.conversations.alignment import align
from gd_sql.analysis.conversations.lookup import passing_trials
from gd_sql.analysis.conversations.records import conversations
from gd_sql.present.report.listing import Listing
from gd_sql.store.session import Session
from gd_sql.store.table import Record

MAX_CONVERSATIONS = 1000
MAX_EMBEDDED_BYTES = 7_000_000
MAX_TEXT_LENGTH = 4000
_CHUNK = 20

# Of a conversation's record, what the script shows.
_HEADING = ("title", "opening", "remedy", "signs", "facts", "ending", "instructions")
_COURSE = ("turning_point", "gd_series", "omissions", "failed_checks", "messages")


class Chunk(NamedTuple):
    ids: list[str]
    packed: str


def pack(value: object) -> str:
    return base64.b64encode(zlib.compress(msgspec.json.encode(value), 3)).decode()


def embed_transcripts(session: Session, listing: Listing) -> list[Chunk]:
    """In the listing's fair order, each failure followed by a passing trial to set beside it."""
    wanted = listing.fair_order[:MAX_CONVERSATIONS]
    failures = [key for key in wanted if listing.rows[key]["outcome"] == "failure"]
    passing = {k: o for k, o in passing_trials(session, failures).items() if o in listing.rows}
    keys = list(dict.fromkeys(k for key in wanted for k in (key, passing.get(key, key))))
    keys = keys[:MAX_CONVERSATIONS]
    records = dict(zip(keys, conversations(session, keys), strict=True))

    def shown(key: int) -> Record:
        record = records[key]
        _shorten(record)
        page = {name: record[name] for name in (*_HEADING, *_COURSE)}
        if (other := passing.get(key)) in records:
            page["beside"] = align(record, records[other]) | {"id": listing.rows[other]["id"]}
        return page

    return [
        Chunk([listing.rows[key]["id"] for key in group], pack([shown(key) for key in group]))
        for group in _in_groups(keys)
    ]


def that_fit(chunks: list[Chunk], beside: int) -> Iterator[Chunk]:
    room = MAX_EMBEDDED_BYTES - beside
    for chunk in chunks:
        if len(chunk.packed) <= room:
            room -= len(chunk.packed)
            yield chunk


def _in_groups(keys: list[int]) -> Iterator[list[int]]:
    remaining = iter(keys)
    while group := list(islice(remaining, _CHUNK)):
        yield group


def _shorten(conversation: Record) -> None:
    for message in conversation["messages"]:
        for field in ("content", "reasoning"):
            if (cut := len(message[field] or "") - MAX_TEXT_LENGTH) > 0:
                message[field] = f"{message[field][:MAX_TEXT_LENGTH]} [{cut:,} more characters]"
