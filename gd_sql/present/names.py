"""Shortening long names in the middle, so that they can still be told apart."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection
from typing import Any

from gd_sql.present.text import width_of

GAP = "..."
_ID_LENGTH = 8
# A word, with the punctuation or space before it. A very long word counts as several.
_WORD = re.compile(r"(?s)[\W_]?[^\W_]{1,12}|.")
# A stretch to keep, in a mask with + for each kept character and - for each dropped one. It runs
# on over up to three dropped ones, since a GAP in their place would save nothing.
_KEPT = re.compile(r"\++(?:-{1,3}\++)*")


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
    """Names that still look alike get a second try, set only against each other."""
    short = _by_their_differences(names, width)
    alike = defaultdict(list)
    for name in names:
        alike[short[name]].append(name)
    for group in alike.values():
        if len(group) > 1:
            short |= _by_their_differences(group, width)
    return short


def _by_their_differences(names: list[str], width: int) -> dict[str, str]:
    """Each name keeps the words at which it parts from others that began like it."""
    words = {name: _WORD.findall(name) for name in names}
    tree: dict[str, Any] = {}
    for name in names:
        branch = tree
        for word in [*words[name], ""]:
            branch = branch.setdefault(word, {})
    short = {}
    for name in names:
        branch, is_kept = tree, []
        for word in words[name]:
            is_kept += [len(branch) > 1] * len(word)
            branch = branch[word]
        short[name] = name if width_of(name) <= width else _filled(name, is_kept, width)
    return short


def _filled(name: str, is_kept: list[bool], width: int) -> str:
    """The kept characters, and as much of the name's two ends as there is room for."""
    needed = "".join("+" if kept else "-" for kept in is_kept)

    def with_ends(room: int) -> str:
        head, tail = room // 3, room - room // 3
        mask = "+" * head + needed[head : len(name) - tail] + "+" * tail
        pieces = _KEPT.finditer(mask)
        text = GAP.join(name[piece.start() : piece.end()] for piece in pieces)
        return GAP * mask.startswith("-") + text + GAP * mask.endswith("-")

    rooms = range(min(width, len(name)))
    fitting = bisect_right(rooms, width, key=lambda room: width_of(with_ends(room)))
    short = with_ends(fitting - 1) if fitting else name
    return short if width_of(short) <= width else _both_ends(name, width)


def _both_ends(name: str, width: int) -> str:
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
