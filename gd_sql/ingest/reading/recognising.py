"""Telling the format of a record from its keys, or else what it lacks."""

from collections.abc import Mapping
from functools import cache
from typing import Any

import msgspec

from gd_sql.ingest.formats import FORMATS
from gd_sql.ingest.formats.interface import Format
from gd_sql.ingest.formats.values import decode, decoder
from gd_sql.ingest.limits import Foreign

Members = Mapping[str, Any]
"""An object's members: Python values, or JSON that is not yet decoded."""

_USUAL_KEYS_OF_A_NEAR_FIT = 3


def members_of(value: object) -> Members:
    """No members, if the value is no object."""
    if isinstance(value, memoryview | msgspec.Raw):
        try:
            value = decoder(dict[str, msgspec.Raw]).decode(value)
        except msgspec.ValidationError:
            return {}
        except ValueError:
            value = decode(value, object)
    return value if isinstance(value, Mapping) else {}


def has(members: Members, paths: str) -> bool:
    """Whether any of the paths, such as "a|b.c", is there. It may hold null."""
    for key, rest in _split(paths):
        if key in members and (not rest or has(members_of(members[key]), rest)):
            return True
    return False


def top_keys(paths: str) -> list[str]:
    return [key for key, _ in _split(paths)]


@cache
def _split(paths: str) -> list[tuple[str, str]]:
    return [path.partition(".")[::2] for path in paths.split("|")]


def record_format(members: Members) -> Format | None:
    for each in FORMATS.values():
        if all(has(members, need) for need in each.needs):
            return each
    return None


def envelope_format(members: Members) -> Format | None:
    return next(
        (f for f in FORMATS.values() if f.envelope and has(members, f.envelope.marks)), None
    )


def foreign(members: Members) -> Foreign:
    """Why these are no results. If they come close to a format, what they lack for it."""
    near = []
    for each in FORMATS.values():
        lacking = _lacking(members, each)
        usual = sum(has(members, key) for key in each.usual)
        if len(lacking) < len(each.needs) or usual >= _USUAL_KEYS_OF_A_NEAR_FIT:
            keys = " and ".join(f"`{need.replace('|', '` or `')}`" for need in lacking)
            near.append((len(lacking), -usual, f"to be {each.title} it lacks {keys}"))
    fewest = min((count for count, *_ in near), default=0)
    hints = [hint for count, _, hint in sorted(near) if count == fewest]
    return Foreign(f"not a results file: {'; '.join(hints) or 'it holds no simulations'}")


def _lacking(members: Members, wanted: Format) -> list[str]:
    return [need for need in wanted.needs if not has(members, need)]
