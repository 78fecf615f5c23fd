"""Ink in a plot area that is no series: background, spines, grid and reference lines."""

from collections import Counter
from collections.abc import Sequence
from itertools import product

import shapely

from extractors.charts.frames import MIN_GRID_LINES
from extractors.charts.looks import Look
from extractors.charts.marks.guides import is_grey
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.trace import Scene, Trace
from extractors.charts.notes import could_be_name
from extractors.charts.numbers import is_number
from extractors.charts.rules import MAX_RULE_POINTS, rules_of
from extractors.charts.scales import to_position
from extractors.page import Shape, Text, boxes
from extractors.page.model import WHITE, Picture
from extractors.page.paths import UPRIGHT, is_upright
from storage.records.geometry import Box

EDGE = 1.2
"""Points by which a spine, a grid line or a background may miss the frame."""
ON_POINT = 0.35
"""Points by which a rule may miss an edge or a tick."""
MAX_ARROWHEAD = 8.0
"""Points across: the arrowhead at the end of an axis."""
SHADOW = 8.0
"""Points by which a shadow may reach past what casts it."""
MAX_SHADOWS = 200
"""Markers of one series that each cast their own."""
NOTE_MARGIN = 1.2
"""Ems from a note to the box behind it."""
ALONG = 0.8
"""Ems from a reference line to its name, at most."""
BREAK_LENGTH = (2.0, 20.0)
"""Points. The size of the slashes that mark a break in an axis."""
DIAGONAL_MARGIN = 0.05
"""Of the frame, between its corners and the ends of a diagonal."""


def without_furniture(shapes: Sequence[Shape], scene: Scene, traces: Sequence[Trace]) -> list[Shape]:
    """`shapes` are those that `traces` have left."""
    frame = scene.frame
    rest = [s for s in shapes if not _is_furniture(s, frame) or _could_be_series(s, scene, traces)]
    rest = [shape for shape in _without_pips(rest, traces) if not _backs_a_note(shape, scene.texts)]
    kept = set(rest)
    grid = {shape.stroke for shape in shapes if shape not in kept and len(shape.points) == 2}
    # A grid line that a legend cuts short still starts at the frame, in the stroke of the others.
    return [
        shape
        for shape in rest
        if not (
            len(shape.points) == 2
            and shape.stroke in grid
            and is_upright(*shape.points)
            and (not boxes.contains(frame, shape.box, -ON_POINT) or _ticks_zero_line(shape, scene))
        )
    ]


def _ticks_zero_line(shape: Shape, scene: Scene) -> bool:
    """Spreadsheets draw the category axis, with its tick marks, where the values are zero."""
    return boxes.longest_side(shape.box) <= MAX_ARROWHEAD and any(
        axis.scale == "linear"
        and shape.box[d] - ON_POINT <= to_position(axis, 0) <= shape.box[d + 2] + ON_POINT
        for d, axis in enumerate((scene.x, scene.y))
    )


def _backs_a_note(shape: Shape, texts: Sequence[Text]) -> bool:
    if not (shape.rectangular or (shape.curved and shape.closed)):
        return False
    inside = [text for text in texts if boxes.contains(shape.box, text.box) and not is_number(text.text)]
    note = boxes.union(text.box for text in inside) if inside else None
    return note is not None and boxes.contains(note, shape.box, NOTE_MARGIN * inside[0].size)


def _without_pips(shapes: list[Shape], traces: Sequence[Trace]) -> list[Shape]:
    """gnuplot puts a stroke of no length in the middle of its hollow markers."""
    pips = [shape for shape in shapes if not boxes.longest_side(shape.box)]
    if not pips:
        return shapes
    parts = [s.box for trace in traces for s in trace.shapes if boxes.longest_side(s.box) <= MAX_MARKER]
    tree = shapely.STRtree([shapely.box(*box) for box in parts])
    inside = {pips[index] for index in tree.query(shapely.points([pip.points[0] for pip in pips]))[0]}
    return [shape for shape in shapes if shape not in inside]


def _could_be_series(shape: Shape, scene: Scene, traces: Sequence[Trace]) -> bool:
    """Whether a level line across the plot is drawn like data, rather than like a grid or a reference line."""
    stroke, frame, y = shape.stroke, scene.frame, shape.box[1]
    if not stroke or boxes.extent(shape.box, 1) > UPRIGHT or not frame[1] + EDGE < y < frame[3] - EDGE:
        return False
    alike = sum(other.stroke == stroke and len(other.points) == 2 for other in scene.shapes)
    if alike >= MIN_GRID_LINES or _is_at_zero(shape, scene) or stroke.paint.color == WHITE:
        return False
    if not stroke.dash and not is_grey(stroke.paint.color):
        return True
    unnamed = [trace.look.line for trace in traces if trace.look.line and not scene.names(trace.look)]
    return any(
        line.width == stroke.width and is_grey(line.paint.color) == is_grey(stroke.paint.color)
        for line in unnamed
    )


def has_named_level(shapes: Sequence[Shape], scene: Scene, spare: Sequence[Look]) -> bool:
    """Whether a reference line across the plot has a name, so that a person takes it for a series.

    The name is written along it, or is that of a line of its colour among `spare`, the swatches that name no series.
    """
    frame = scene.frame
    levels = [
        shape
        for shape in shapes
        if shape.stroke
        and boxes.extent(shape.box, 1) <= UPRIGHT
        and frame[1] + EDGE < shape.box[1] < frame[3] - EDGE
        and boxes.extent(shape.box, 0) >= boxes.extent(frame, 0) / 2
    ]
    pens = Counter(shape.stroke for shape in shapes if len(shape.points) == 2)
    names = [text for text in scene.texts if text.angle == 0 and could_be_name(text.text)]
    keyed = {look.line.paint.color for look in spare if look.line}
    return any(
        (shape.stroke and shape.stroke.paint.color in keyed)
        or any(boxes.meets(shape.box, name.box, ALONG * name.size) for name in names)
        for shape in levels
        if pens[shape.stroke] < MIN_GRID_LINES and not _is_at_zero(shape, scene)
    )


def _is_at_zero(level: Shape, scene: Scene) -> bool:
    return scene.y.scale == "linear" and abs(to_position(scene.y, 0) - level.box[1]) <= ON_POINT


def _is_furniture(shape: Shape, frame: Box) -> bool:
    seen = boxes.intersection(shape.box, shape.clip)
    if len(shape.points) == 2 and boxes.same(seen, frame, DIAGONAL_MARGIN * boxes.longest_side(frame)):
        # The diagonal, as in an ROC or calibration plot.
        return True
    if boxes.contains(shape.box, frame, EDGE) and len(shape.points) <= MAX_RULE_POINTS and shape.rectangular:
        return True
    paints = [paint for paint in (shape.fill, shape.stroke.paint if shape.stroke else None) if paint]
    if shape.fill and all(paint.color == WHITE and not paint.pattern for paint in paints):
        return True
    if not boxes.longest_side(shape.box) and shape.rectangular:
        # seaborn draws one for each entry of its legend.
        return True
    if not boxes.longest_side(shape.box) and not boxes.contains(frame, shape.box, -2 * EDGE):
        # MATLAB ends each grid line with a stroke of no length.
        return True
    tips = product(frame[::2], frame[1::2])
    if (
        shape.fill
        and not shape.curved
        and len(shape.points) <= MAX_RULE_POINTS
        and boxes.longest_side(shape.box) <= MAX_ARROWHEAD
        and any(boxes.holds(shape.box, tip, EDGE) for tip in tips)
    ):
        return True
    # cairo clips a dashed line to its last dash.
    gap = max(shape.stroke.dash[1:], default=0) if shape.stroke else 0
    if boxes.extent(shape.box, 1) <= UPRIGHT and boxes.same_span(
        boxes.intersection(seen, frame), frame, 0, EDGE + gap
    ):
        return True
    rules = rules_of(shape)
    return bool(rules) and all(
        (rule.low <= frame[rule.along] + EDGE and rule.high >= frame[rule.along + 2] - EDGE)
        or min(abs(rule.at - frame[1 - rule.along]), abs(rule.at - frame[3 - rule.along])) <= ON_POINT
        for rule in rules
    )


def is_broken(frame: Box, shapes: Sequence[Shape]) -> bool:
    """Whether a pair of parallel slashes cuts the frame's edge."""
    slashes = [
        shape
        for shape in shapes
        if len(shape.points) == 2
        and BREAK_LENGTH[0] <= boxes.longest_side(shape.box) <= BREAK_LENGTH[1]
        and not is_upright(*shape.points)
        and boxes.holds(frame, boxes.centre(shape.box), ON_POINT)
        and not boxes.holds(frame, boxes.centre(shape.box), -ON_POINT)
    ]
    # A cross-shaped marker on the edge is two slashes about one point.
    lone = [s for s in slashes if not any(o is not s and boxes.same(o.box, s.box, ON_POINT) for o in slashes)]
    return len(lone) >= 2


def is_shadow(picture: Picture, trace: Trace) -> bool:
    """Excel paints a blurred copy of a series under it."""
    if picture.opaque or picture.order > trace.shapes[-1].order:
        return False
    drawn = boxes.intersection(boxes.union(shape.box for shape in trace.shapes), trace.shapes[0].clip)
    casts = trace.bars or [shape.box for shape in trace.shapes[:MAX_SHADOWS]]
    return any(boxes.same(picture.box, box, SHADOW) for box in (drawn, *casts))
