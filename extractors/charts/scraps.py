"""Finds the nameless traces that are more likely a part of something else than a series."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import shapely

from extractors.charts.looks import is_grey
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.scatter import MIN_DOTS, ON_VERTEX
from extractors.charts.marks.trace import Trace
from extractors.page import Shape, Text, boxes
from storage.records.reading import Series

MAX_SCRAP = 8
"""Vertices of a line in tiny pieces. With more, the pieces are its dashes."""
MIN_SIGNS = 5
"""Of one character in a plot. Fewer are labels."""
MIN_BODY = 3.0
"""Points. A thinner rectangle is an error bar or a stem, and not a box. A violin may be thinner."""
SNAPPED = 1.0
"""Points from a vertex to its marker, which a program may have moved to a whole point."""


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
    lines = [shape for shape in unread if len(shape.points) == len(trace.spots)]
    return any(_tops_bodies(trace, unread, d) for d in (0, 1)) or _mark_vertices(trace, lines)


def is_part_of_line(trace: Trace, unread: Sequence[Shape]) -> bool:
    """Whether its markers are only some of those on a line that was not read, such as one that leaves the frame."""
    if trace.mark != "scatter" or len(trace.spots) < MIN_DOTS:
        return False
    lines = [s for s in unread if len(s.points) > len(trace.spots)]
    return _mark_vertices(trace, [s for s in lines if s.stroke and s.stroke.paint.color == trace.look.ink])


def without_doubtful(series: Sequence[Series]) -> list[Series]:
    """For an incomplete panel, in which what has no name beside named series is often no series."""
    named = any(one.name for one in series)
    return [one for one in series if one.name or not named or not _could_be_trimming(one)]


def _could_be_trimming(series: Series) -> bool:
    """Areas may be shading, dots badges or shreds of a fill, and plain lines a band's outline or a reference."""
    if series.mark == "line":
        return not series.markers and (is_grey(series.color) or len(series.points) == 2)
    return series.mark in ("area", "scatter")


def _mark_vertices(trace: Trace, shapes: Sequence[Shape]) -> bool:
    dots = shapely.points(trace.spots)
    return any(
        shapely.dwithin(shapely.MultiPoint(shape.points), dots, SNAPPED).all()
        for shape in shapes
        if not shape.fill and not shape.closed
    )


def has_lettered_marks(traces: Sequence[Trace], notes: Sequence[Text]) -> bool:
    """Whether one sign is strewn among markers, as arrows for limits are, which pass for letters."""
    signs = Counter(note.text for note in notes if len(note.text) == 1)
    return any(trace.mark == "scatter" for trace in traces) and max(signs.values(), default=0) >= MIN_SIGNS


def _tops_bodies(trace: Trace, unread: Sequence[Shape], d: int) -> bool:
    """Whether each point is in line with the middle of an unread box or violin, as medians and outliers are."""
    size = boxes.longest_side(trace.shapes[0].box)
    bodies = [
        shape
        for shape in unread
        if boxes.extent(shape.box, d) >= MIN_BODY or (boxes.extent(shape.box, d) and not shape.rectangular)
        if boxes.longest_side(shape.box) > 2 * size
        if (shape.closed or shape.fill) and boxes.extent(shape.box, 1 - d)
    ]
    middles = [boxes.centre(body.box)[d] for body in bodies]
    # The middle of a split violin is the straight side of each half.
    middles += [side for body in bodies if not body.rectangular for side in body.box[d::2]]
    places = np.unique(np.round(np.array(trace.spots)[:, d], 1))
    return bool(middles) and all(np.abs(np.subtract(middles, place)).min() <= ON_VERTEX for place in places)
