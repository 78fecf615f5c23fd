"""Finds the nameless traces that are more likely a part of something else than a series."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.scatter import MIN_DOTS, ON_VERTEX
from extractors.charts.marks.trace import Trace
from extractors.page import Shape, Text, boxes

MAX_SCRAP = 8
"""Vertices of a line in tiny pieces. With more, the pieces are its dashes."""
MIN_SIGNS = 5
"""Of one character in a plot. Fewer are labels."""
MIN_BODY = 3.0
"""Points. A thinner shape is an error bar or a stem, and not a box or a violin."""


def is_scrap(trace: Trace, traces: Sequence[Trace], unread: Sequence[Shape]) -> bool:
    """`trace` has no name. `unread` is the ink of its plot that gave no values."""
    if trace.mark == "line":
        tiny = all(boxes.longest_side(shape.box) <= MAX_MARKER for shape in trace.shapes)
        return tiny and not trace.markers and len(trace.spots) <= MAX_SCRAP
    if trace.mark != "scatter":
        return False
    if len(trace.spots) < MIN_DOTS:
        # Unless every point has a look to itself, one or two are a key, a typical error or a square bar.
        return bool(unread) or any(len(other.spots) >= MIN_DOTS for other in traces)
    return any(_tops_bodies(trace, unread, d) for d in (0, 1))


def has_lettered_marks(traces: Sequence[Trace], notes: Sequence[Text]) -> bool:
    """Whether one sign is strewn among markers, as arrows for limits are, which pass for letters."""
    signs = Counter(note.text for note in notes if len(note.text) == 1)
    return any(trace.mark == "scatter" for trace in traces) and max(signs.values(), default=0) >= MIN_SIGNS


def _tops_bodies(trace: Trace, unread: Sequence[Shape], d: int) -> bool:
    """Whether each point is in line with the middle of an unread box or violin, as medians and outliers are."""
    size = boxes.longest_side(trace.shapes[0].box)
    middles = [
        boxes.centre(shape.box)[d]
        for shape in unread
        if boxes.extent(shape.box, d) >= MIN_BODY and boxes.longest_side(shape.box) > 2 * size
        if (shape.closed or shape.fill) and boxes.extent(shape.box, 1 - d)
    ]
    places = np.unique(np.round(np.array(trace.spots)[:, d], 1))
    return bool(middles) and all(np.abs(np.subtract(middles, place)).min() <= ON_VERTEX for place in places)
