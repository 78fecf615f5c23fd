"""Notices a panel whose plot area was not found, by its frame or by its tick labels and the ink beside them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from extractors.charts.frames import Evidence, Frame
from extractors.charts.numbers import is_number, tick_values
from extractors.charts.scales import fit_scale
from extractors.charts.sides import Side
from extractors.page import Shape, Text, boxes
from storage.records.geometry import Box

MIN_LABELS = 3
MIN_DEPTH = 4.0
"""Ems that the ink reaches from its labels. Separates a panel from a colour bar."""
MAX_GAP = 8.0
"""Ems from the labels to the nearest of that ink."""
TWIN_SLACK = 1.5
"""Points by which the frames of one grid's panels may differ in size."""


def has_stray_panel(texts: Sequence[Text], shapes: Sequence[Shape], plots: Sequence[Box]) -> bool:
    """`texts` and `shapes` are those that no axis or legend has taken."""
    numbers = [t for t in texts if is_number(t.text) and not any(boxes.meets(p, t.box) for p in plots)]
    return any(
        _has_ink(row, side, shapes, plots)
        for side in (Side.LEFT, Side.BOTTOM)
        for row in _scales(numbers, side)
    )


def has_twin_frame(frames: Sequence[Frame], shapes: Sequence[Shape], plots: Sequence[Box]) -> bool:
    """Whether a rectangle as large as a plot area stands apart from them all, with ink in it."""
    twins = [
        frame.box
        for frame in frames
        if frame.evidence is Evidence.RECTANGLE
        and any(_are_twins(frame.box, plot) for plot in plots)
        and not any(boxes.meets(frame.box, plot, -TWIN_SLACK) for plot in plots)
    ]
    return any(
        len(shape.points) > 2
        and boxes.contains(twin, shape.box, TWIN_SLACK)
        and not boxes.same(twin, shape.box, TWIN_SLACK)
        for twin in twins
        for shape in shapes
    )


def _are_twins(a: Box, b: Box) -> bool:
    return all(abs(boxes.extent(a, d) - boxes.extent(b, d)) <= TWIN_SLACK for d in (0, 1))


def _scales(numbers: Sequence[Text], side: Side) -> Iterator[list[Text]]:
    """Numbers that are flush on the side of their plot, and placed by their values."""
    rows = defaultdict(list)
    for text in numbers:
        rows[round(text.box[(side.index + 2) % 4] / text.size * 2), round(text.size)].append(text)
    for row in rows.values():
        row.sort(key=lambda text: side.middle(text.box))
        # The labels of several panels may stand in one row.
        for start in range(len(row) - MIN_LABELS + 1):
            part = row[start : start + MIN_LABELS]
            values, places = tick_values([t.text for t in part]), [side.middle(t.box) for t in part]
            if values and fit_scale(values, places, (), powers=False):
                yield part


def _has_ink(labels: Sequence[Text], side: Side, shapes: Sequence[Shape], plots: Sequence[Box]) -> bool:
    row, em = boxes.union(text.box for text in labels), labels[0].size

    def ahead(box: Box) -> bool:
        level = box[side.along] < row[side.along + 2] and box[side.along + 2] > row[side.along]
        return level and side.near(box, row) >= 0

    limit = min((side.near(plot, row) for plot in plots if ahead(plot)), default=float("inf"))
    seen = (boxes.intersection(shape.box, shape.clip) for shape in shapes if len(shape.points) > 2)
    ink = [
        box
        for box in seen
        if ahead(box) and side.near(box, row) < limit and not any(boxes.meets(box, plot) for plot in plots)
    ]
    return (
        bool(ink)
        and min(side.near(box, row) for box in ink) <= MAX_GAP * em
        and boxes.extent(boxes.union(ink), side.across) >= MIN_DEPTH * em
    )
