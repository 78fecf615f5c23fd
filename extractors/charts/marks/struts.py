"""Finds upright strokes by their place: the stuff of error bars, whiskers and medians."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from extractors.page import Shape, boxes
from extractors.page.paths import UPRIGHT

ON_POINT = 0.35
"""Points by which a stroke may miss the point that it belongs to."""
MAX_STRUT_POINTS = 3
"""R draws a cap as an arrowhead that is opened flat."""


class Struts:
    """The strokes that run in dimension `along`. One of no length runs in both."""

    def __init__(self, shapes: Sequence[Shape], along: int) -> None:
        self.along = along
        across = 1 - along
        self._shapes = sorted(
            (
                s
                for s in shapes
                if s.box[across + 2] - s.box[across] <= UPRIGHT
                and s.stroke
                and not s.curved
                and len(s.points) <= MAX_STRUT_POINTS
            ),
            key=lambda shape: shape.box[across],
        )
        self._places = [shape.box[across] for shape in self._shapes]

    def __len__(self) -> int:
        return len(self._shapes)

    def between(self, low: float, high: float) -> list[Shape]:
        return self._shapes[
            bisect_left(self._places, low - ON_POINT) : bisect_right(self._places, high + ON_POINT)
        ]

    def centred(self, middle: float, low: float, high: float) -> list[Shape]:
        """Those between two places whose own middle is at `middle`."""
        return [
            s for s in self.between(low, high) if abs(boxes.centre(s.box)[self.along] - middle) <= ON_POINT
        ]
