"""Comparisons in words."""

from collections.abc import Sequence

# 1 where more is better.
DIRECTIONS = {"success_rate": 1, "gd_mean": -1, "omission_rate": -1, "total_drift": -1}


def percent(share: float) -> str:
    return f"{share:.0%}"


def listed(names: Sequence[str], most: int = 3) -> str:
    """Such as "a, b and c", or "a, b, c and 4 more"."""
    *first, last = [*names[:most], f"{len(names) - most:,} more"] if len(names) > most else names
    return f"{', '.join(first)} and {last}" if first else last
