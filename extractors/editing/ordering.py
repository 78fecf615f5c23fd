"""Tells names that have an order of their own, so that two out of place would give an edit away."""

import calendar
import re
from collections.abc import Sequence
from itertools import pairwise

MIN_ORDERED = 3
"""Two names look right either way round."""
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_CALENDAR = {name.casefold() for name in (*calendar.month_abbr[1:], *calendar.day_abbr)}


def is_ordered(names: Sequence[str]) -> bool:
    """Whether three or more begin alike and go on with numbers that rise or fall, or are months, days or grades."""
    kin: dict[str, list[list[float]]] = {}
    for name in names:
        if numbers := _NUMBER.findall(name):
            kin.setdefault(name.partition(numbers[0])[0], []).append([*map(float, numbers)])
    dated = len(names) >= MIN_ORDERED and all(name[:3].casefold() in _CALENDAR for name in names)
    return (
        dated
        or "medium" in map(str.casefold, names)
        or any(
            len(row) >= MIN_ORDERED and len({a < b for a, b in pairwise(row)}) == 1 for row in kin.values()
        )
    )
