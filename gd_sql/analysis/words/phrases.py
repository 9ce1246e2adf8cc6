"""Numbers and lists as they are written in a sentence."""

from collections.abc import Iterable


def percent(share: float) -> str:
    """A whole percentage. A share that is not exactly 0 or 1 never reads as 0% or 100%."""
    whole = round(share * 100)
    if whole in (0, 100) and share not in (0, 1):
        return "under 1%" if whole == 0 else "over 99%"
    return f"{whole}%"


def listed(items: Iterable[str], most: int | None = None, word: str = "and") -> str:
    """a, b and c. Past `most`, the rest are counted."""
    said = list(items)
    if most is not None and len(said) > most:
        said[most:] = [f"{len(said) - most:,} more"]
    return f" {word} ".join(filter(None, [", ".join(said[:-1]), *said[-1:]]))


def points(difference: float, sign: str = "") -> str:
    """In percentage points, with a decimal where a whole number would lose most of it."""
    digits = 1 if abs(difference) < 0.03 else 0
    return f"{round(100 * difference, digits):{sign}zg}" if difference else "0"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def capitalised(words: str) -> str:
    """Unlike str.capitalize, this leaves the capitals of "mean GD" as they are."""
    return words[:1].upper() + words[1:]


def first_sentence(prose: str) -> str:
    """The first sentence, without its full stop."""
    return prose.split(". ")[0].rstrip(".")
