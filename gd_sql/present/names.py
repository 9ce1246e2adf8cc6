"""Shortening long names in the middle, so that they can still be told apart."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from itertools import takewhile

from gd_sql.present.text import width_of

GAP = "..."
_LEAST_WIDTH = 12
_ID_LENGTH = 8
_PART_OF_A_WORD = re.compile(r"[^\W_]{0,8}$")


def shortened(names: Collection[str], width: int) -> dict[str, str]:
    """Each name in `width` columns at most, and no two alike.

    What is left of a name is pieces of it in order, so it still finds that name as a pattern. Only
    where no such pieces differ does it get a number.
    """
    short = _told_apart(sorted(set(names)), width)
    uses = Counter(short.values())
    for number, name in enumerate(short, 1):
        if uses[short[name]] > 1 and short[name] != name:
            short[name] = f"{_head(name, width - len(f'{GAP}({number})'))}{GAP}({number})"
    return short


def by_start(ids: Collection[str], width: int) -> dict[str, str]:
    """Random ids are known by how they start. Others are shortened like any name."""
    short = {id_: id_ if len(id_) <= width else id_[:_ID_LENGTH] + GAP for id_ in ids}
    return short if len(set(short.values())) == len(short) else shortened(ids, width)


def _told_apart(names: list[str], width: int) -> dict[str, str]:
    alike = defaultdict(list)
    for name in names:
        alike[_both_ends(name, width)].append(name)
    short = {name: ends for ends, group in alike.items() for name in group}
    for group in alike.values():
        if len(group) > 1 and width >= _LEAST_WIDTH:
            short |= _around_the_difference(group, width)
    return short


def _around_the_difference(names: list[str], width: int) -> dict[str, str]:
    """Names that start and end alike give most of their room to what lies between."""
    start = _shared_start(names)
    end = _shared_start([name[start:][::-1] for name in names])
    middles = {name: name[start : len(name) - end] for name in names}
    spare = width - 2 * len(GAP) - max(map(width_of, middles.values()))
    head = _head(names[0][:start], max(width // 5, spare // 2)) + GAP if start else ""
    tail = GAP + _tail(names[0][-end:], max(0, spare // 2)) if end else ""
    if not head and not tail:
        return {}
    short = _told_apart(list(middles.values()), width - width_of(head + tail))
    return {name: head + short[middle] + tail for name, middle in middles.items()}


def _shared_start(names: list[str]) -> int:
    """Its length, back to the start of the word in which the names first differ."""
    pairs = takewhile(lambda pair: pair[0] == pair[1], zip(min(names), max(names), strict=False))
    return len(_PART_OF_A_WORD.sub("", "".join(mark for mark, _ in pairs)))


def _both_ends(name: str, width: int) -> str:
    if width_of(name) <= width:
        return name
    room = max(0, width - len(GAP))
    # The end of a name usually says more than its start.
    return _head(name, room // 3) + GAP + _tail(name, room - room // 3)


def _head(name: str, width: int) -> str:
    head = name[: max(0, width)]
    while head and width_of(head) > width:
        head = head[:-1]
    return head


def _tail(name: str, width: int) -> str:
    return _head(name[::-1], width)[::-1]
