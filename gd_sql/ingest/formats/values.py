"""Decoding one value, as leniently as Python's json module wrote it."""

import json
import math
import re
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

import msgspec

from gd_sql.ingest.limits import Unreadable

T = TypeVar("T")
Text = bytes | bytearray | memoryview | msgspec.Raw | str

NOT_UTF8 = "the text is not UTF-8. Name its encoding with --encoding, such as gbk, cp1252 or utf-16"
TOO_DEEP = "nested more deeply than the limit"

# Under these keys a number that is not finite must stay apart from null, which gold may hold.
_ARGUMENT_KEYS = ("arguments", "kwargs")
_HALF_PAIR = re.compile("[\ud800-\udfff]")


decoder: Callable[[Any], "msgspec.json.Decoder[Any]"] = cache(msgspec.json.Decoder)


def decode(text: Text, kind: type[T], *, is_arguments: bool = False) -> T:
    """JSON as `kind`. What msgspec refuses, such as NaN, gets a second and slower reading."""
    try:
        value: T = decoder(kind).decode(text)
    except (ValueError, RecursionError):
        return convert(_loads(text), kind, is_arguments=is_arguments)
    return value


def convert(value: object, kind: type[T], *, is_arguments: bool = False) -> T:
    """Python objects as `kind`, once what the tables cannot hold is replaced."""
    try:
        return msgspec.convert(_mended(value, in_arguments=is_arguments), kind)
    except msgspec.ValidationError as error:
        complaint = str(error).replace(" - at `$.", " at `").replace(" - at `$", " at `")
        raise Unreadable(complaint[0].lower() + complaint[1:]) from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None


def syntax_fault(error: json.JSONDecodeError) -> str:
    return f"not valid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}"


def id_text(value: object) -> str | None:
    """A file that has been through a data frame may have 3.0 for the id 3."""
    if value is None or type(value) is str:
        return value
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def text_or_none(value: object) -> str | None:
    return value if isinstance(value, str) and value else None


def _loads(text: Text) -> Any:
    try:
        return json.loads(text if isinstance(text, str) else str(memoryview(text), "utf-8"))
    except UnicodeDecodeError:
        raise Unreadable(NOT_UTF8) from None
    except json.JSONDecodeError as error:
        raise Unreadable(syntax_fault(error)) from None
    except ValueError:
        raise Unreadable("a number has too many digits") from None
    except RecursionError:
        raise Unreadable(TOO_DEEP) from None


def _mended(value: Any, *, in_arguments: bool) -> Any:
    """Half a surrogate pair becomes U+FFFD, and a number that is not finite becomes null."""
    if isinstance(value, str):
        return value if value.isascii() else _HALF_PAIR.sub("\ufffd", value)
    if isinstance(value, float):
        return float(value) if in_arguments or math.isfinite(value) else None
    if isinstance(value, list | tuple):
        return [_mended(item, in_arguments=in_arguments) for item in value]
    if isinstance(value, dict):
        return {
            _mended(key, in_arguments=False): _mended(
                item, in_arguments=in_arguments or key in _ARGUMENT_KEYS
            )
            for key, item in value.items()
        }
    return value
