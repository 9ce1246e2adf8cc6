"""Finding where a JSON value ends. Only this module reads msgspec's error messages."""

import codecs
import json
import re

import msgspec

from gd_sql.ingest.formats.values import NOT_UTF8, syntax_fault
from gd_sql.ingest.limits import Unreadable

CUT_SHORT = "the JSON is cut short, as when a run is killed while saving"

# msgspec reveals where a value ends only when it complains of what follows. Should its wording
# change, the json module below gives the same answers, ten times more slowly.
_FOLLOWED = re.compile(r"JSON is malformed: trailing characters \(byte (\d+)\)")
_TRUNCATED = "Input data was truncated"
_skip = msgspec.json.Decoder(msgspec.Raw).decode

_scan = json.JSONDecoder(parse_int=len, object_pairs_hook=len).raw_decode
# What is left of a literal, a number or an escape that was cut in two.
_STUMP = re.compile(
    r"t|tru?|f|fa|fals?|n|nul?|Na?|-?I[nfit]*|[-.eE][-+]?|\\?u[0-9a-fA-F\\u]{0,10}|"
)


def value_length(text: memoryview, offset: int, *, is_all: bool) -> int | None:
    """The length of the value that opens `text`, or None if more of the file is needed to tell.

    `offset` is the place of `text` in its file, and `is_all` says that the file ends with it.
    """
    try:
        _skip(text)
    except msgspec.DecodeError as error:
        if followed := _FOLLOWED.match(str(error)):
            return int(followed[1]) - 1
        if str(error) == _TRUNCATED and not is_all:
            return None
        return lenient_length(text, offset, is_all=is_all)
    return len(text) if is_all else None


def lenient_length(text: memoryview, offset: int, *, is_all: bool) -> int | None:
    """The same, allowing NaN and half surrogates, and placing any other fault."""
    characters = str(text, "latin-1")  # One for each byte, so that places are byte offsets.
    try:
        length = _scan(characters)[1]
    except json.JSONDecodeError as error:
        if error.msg.startswith("Unterminated") or _STUMP.fullmatch(characters, error.pos):
            if is_all:
                raise _fault(text, CUT_SHORT, offset + len(text)) from None
            return None
        raise _fault(text, syntax_fault(error), offset + error.pos) from None
    return length if is_all or not _STUMP.fullmatch(characters, length) else None


def _fault(text: memoryview, cause: str, offset: int) -> Unreadable:
    """In some encodings half of a character is a backslash, which looks like broken JSON."""
    try:
        codecs.utf_8_decode(text, "strict", False)
    except UnicodeDecodeError:
        return Unreadable(NOT_UTF8)
    return Unreadable(cause, offset)
