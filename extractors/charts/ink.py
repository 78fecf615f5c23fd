"""Says which shapes belong to a plot, and not to its neighbours, its insets or the plot around it."""

from extractors.charts.frames import Evidence
from extractors.charts.furniture import EDGE
from extractors.charts.layout import Layout
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.plots import Plot
from extractors.charts.visibility import FRAME_SLACK
from extractors.page import Shape, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box

INSET_SIDE = (0.12, 0.9)
"""The share of a plot's width and height that an inset takes."""


def ink_of(plot: Plot, layout: Layout) -> tuple[list[Shape], list[Shape]]:
    """The shapes in a plot area: its own, and those that may belong to an inset or to the plot around it."""
    frame = plot.box
    nested = [
        other.box for other in layout.plots if other is not plot and boxes.meets(other.box, frame, -EDGE)
    ]
    insets = [box for box in nested if boxes.area(box) < boxes.area(frame)]
    hosts = [box for box in nested if box not in insets]
    suspects = [
        f.box for f in layout.frames if f.evidence >= Evidence.SPINES and _could_be_inset(f.box, frame)
    ]
    backdrops = [
        s
        for s in (layout.shapes if suspects else ())
        if s.rectangular
        and not s.stroke
        and s.fill
        and s.fill.color == WHITE
        and _could_be_inset(s.box, frame)
    ]
    own, doubtful = [], []
    for shape in layout.shapes:
        seen = boxes.intersection(shape.box, shape.clip)
        if not _reaches_into(seen, frame) or any(boxes.contains(inset, seen, EDGE) for inset in insets):
            continue
        # A small clip is the shape's own bounds. A large one beside the frame is a neighbour's.
        if not boxes.meets(shape.clip, frame, -EDGE) and boxes.extent(
            shape.clip, 0
        ) > MAX_MARKER < boxes.extent(shape.clip, 1):
            continue
        if hosts and not boxes.contains(frame, seen, MAX_MARKER / 2):
            continue
        is_dot = len(shape.points) > 2 and boxes.longest_side(shape.box) <= MAX_MARKER
        if is_dot and any(b.order < shape.order and boxes.meets(b.box, seen) for b in backdrops):
            doubtful.append(shape)
            continue
        is_line = len(shape.points) > 2 and not shape.fill and not shape.closed
        if any(boxes.same(shape.clip, host, EDGE) for host in hosts) or (
            is_line and any(boxes.contains(box, seen, EDGE) for box in suspects)
        ):
            doubtful.append(shape)
        else:
            own.append(shape)
    return own, doubtful


def _reaches_into(box: Box, frame: Box) -> bool:
    """Markers and flat lines may lie on the frame's edge. Larger ink that only touches it is a neighbour's."""
    if not boxes.extent(box, 0) and boxes.contains(frame, box, FRAME_SLACK):
        # An error bar at the end of the axis.
        return True
    return boxes.meets(box, frame, EDGE / 10) and (
        boxes.meets(box, frame, -EDGE)
        or boxes.contains(frame, box, EDGE)
        or boxes.longest_side(box) <= MAX_MARKER
    )


def _could_be_inset(box: Box, frame: Box) -> bool:
    shares = [boxes.extent(box, d) / boxes.extent(frame, d) for d in (0, 1)]
    clear = box[0] > frame[0] + EDGE and box[3] < frame[3] - EDGE
    return (
        clear and boxes.meets(box, frame) and all(INSET_SIDE[0] <= share <= INSET_SIDE[1] for share in shares)
    )
