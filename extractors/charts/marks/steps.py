"""Reads flights of steps: lines of level treads and upright risers."""

from collections.abc import Sequence
from itertools import pairwise

from extractors.page import Point

LEVEL = 0.004
"""Points by which the ends of a tread or a riser may be out of line."""
STEP_SHARE = 0.9
"""Of a line's segments, that are treads or risers. Programs merge the smallest steps into slopes."""


def is_flight(points: Sequence[Point]) -> bool:
    risers = sum(abs(a[0] - b[0]) <= LEVEL for a, b in pairwise(points))
    treads = sum(abs(a[1] - b[1]) <= LEVEL for a, b in pairwise(points))
    return risers > 0 < treads and risers + treads >= STEP_SHARE * (len(points) - 1)


def level_starts(points: Sequence[Point]) -> list[Point]:
    """Where each tread begins, and where the flight ends."""
    return [*(a for a, b in pairwise(points) if b[0] - a[0] > LEVEL), points[-1]]
