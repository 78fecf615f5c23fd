"""Turns the strokes with which some programs hatch a rectangle into a patterned fill, as others paint it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import atan2, degrees

import numpy as np
from msgspec.structs import replace

from extractors.page import Page, Paint, Shape, boxes
from storage.records.geometry import Box

HATCH = "hatch"
"""Begins the pattern of a fill that is made of lines, with nothing between them."""
ON_SIDE = 0.3
"""Points by which a stroke may miss the side of its rectangle."""
MIN_STROKES = 5
"""In a hatch. Fewer could be a median, or the diagonals of a marker."""
ANGLE_STEP = 15
"""Degrees between the angles that tell hatches apart."""
MIN_LENGTH = 1.0
"""Points. A shorter stroke, in a corner, has no angle to speak of."""
MAX_SPACING = 12.0
"""Points between the strokes of a hatch. Those of a grid are farther apart."""
MAX_PAIRS = 1_000_000
"""Of rectangles and strokes that are painted in turn."""
MAX_BAR = 90.0
"""Points. A wider rectangle that is ruled level or upright is a plot area with a grid."""


def with_hatches(page: Page) -> Page:
    found: dict[Shape, list[Shape]] = {}
    runs = [(kind, list(run)) for kind, run in groupby(page.shapes, _kind)]
    # Rectangles are hatched before they are outlined or after they are filled, singly or several at a time.
    for pair in pairwise(runs):
        both = dict(pair)
        if None not in both and len(both["stroke"]) * len(both["rectangle"]) <= MAX_PAIRS:
            found.update(_crossed(both["rectangle"], both["stroke"]))
    # A low bar or a swatch has too few strokes to tell. It goes by the others on the page.
    sure = {_paint(strokes) for shape, strokes in found.items() if _is_hatch(strokes, shape.box)}
    fills = {shape: strokes for shape, strokes in found.items() if sure and _paint(strokes) in sure}
    if not fills:
        return page
    gone = {stroke for strokes in fills.values() for stroke in strokes}
    kept = []
    for shape in page.shapes:
        if shape not in gone:
            kept.append(shape)
        if shape in fills:
            kept.append(replace(shape, stroke=None, fill=_paint(fills[shape])))
    return replace(page, shapes=tuple(kept))


def _kind(shape: Shape) -> str | None:
    return "stroke" if len(shape.points) == 2 else "rectangle" if shape.rectangular else None


def _crossed(rectangles: Sequence[Shape], strokes: Sequence[Shape]) -> Iterator[tuple[Shape, list[Shape]]]:
    """Each rectangle with the strokes of one style that run from side to side of it."""
    seen = np.array([boxes.intersection(stroke.box, stroke.clip) for stroke in strokes])
    for shape in rectangles:
        box = shape.box
        within = (seen[:, :2] + ON_SIDE >= box[:2]).all(axis=1) & (seen[:, 2:] - ON_SIDE <= box[2:]).all(
            axis=1
        )
        inside = (strokes[index] for index in np.flatnonzero(within).tolist())
        across = [s for s in inside if not any(boxes.holds(box, point, -ON_SIDE) for point in s.points)]
        if across and boxes.area(box):
            style = Counter(stroke.stroke for stroke in across).most_common(1)[0][0]
            yield shape, [stroke for stroke in across if stroke.stroke == style]


def _angles(strokes: Sequence[Shape]) -> list[int]:
    ends = [stroke.points for stroke in strokes if boxes.longest_side(stroke.box) >= MIN_LENGTH]
    turns = (degrees(atan2(b[1] - a[1], b[0] - a[0])) for a, b in ends)
    return sorted({round(turn / ANGLE_STEP) * ANGLE_STEP % 180 for turn in turns})


def _is_hatch(strokes: Sequence[Shape], box: Box) -> bool:
    angles = _angles(strokes)
    if not 0 < len(angles) <= 2 or len(strokes) < MIN_STROKES:
        return False
    slanted = all(angle % 90 for angle in angles)
    if slanted or len(angles) > 1:
        return slanted and len(strokes) * MAX_SPACING >= boxes.longest_side(box)
    # Tick marks do not cross their frame, a grid is wider than a bar, and error bars are unevenly spaced.
    along = int(angles[0] != 0)
    gaps = np.diff(sorted(stroke.box[1 - along] for stroke in strokes))
    dense = bool(gaps.min() >= MIN_LENGTH and gaps.max() <= min(gaps.min() + ON_SIDE, MAX_SPACING))
    return (
        dense
        and boxes.extent(box, 0) <= MAX_BAR
        and all(boxes.same_span(s.box, box, along, ON_SIDE) for s in strokes)
    )


def _paint(strokes: Sequence[Shape]) -> Paint:
    stroke = strokes[0].stroke
    return replace(stroke.paint if stroke else Paint(), pattern=f"{HATCH} {_angles(strokes)}")
