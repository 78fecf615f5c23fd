"""Reads box plots: a box with a median across it, a whisker from each end, and outliers in line with them."""

from collections.abc import Sequence

from msgspec import Struct

from extractors.charts.looks import patch_look
from extractors.charts.marks.markers import MAX_MARKER
from extractors.charts.marks.patches import MAX_RECTANGLES, Bar, Patch, by_look, layered
from extractors.charts.marks.slots import around_ticks, one_at_each_place, told_apart
from extractors.charts.marks.struts import ON_POINT, Struts
from extractors.charts.marks.symbols import find_dots
from extractors.charts.marks.trace import Scene, Trace, Whiskers, withheld
from extractors.page import Shape, boxes
from storage.records.geometry import Box

MIN_WIDTH = 1.5
"""Points. A narrower box is a stroke."""
NOTCHED_POINTS = (10, 12)
"""The vertices of a box with notches."""
MEDIAN_SLACK = 1.6
"""Points by which a median may be shorter or longer than its box is wide."""
CAP_WIDTH = 2.0
"""Of a box's width, at most."""


class _Box(Struct, frozen=True):
    bar: Bar
    """Ends at the median."""
    whiskers: tuple[float, float] | None
    """None if the strokes around the box can be read in more than one way."""
    strokes: tuple[Shape, ...]


def read_box_plots(scene: Scene) -> list[Trace]:
    outlines = [s for s in scene.shapes if s.rectangular or _is_notched(s)]
    outlines = [s for s in outlines if not boxes.contains(s.box, scene.frame, MEDIAN_SLACK)]
    if not 0 < len(outlines) <= MAX_RECTANGLES:
        return []
    struts = Struts(scene.shapes, 0), Struts(scene.shapes, 1)
    if not all(struts):
        return []
    patches = [Patch(layers[0].box, patch_look(layers), tuple(layers)) for layers in layered(outlines)]
    for d in (0, 1):
        found = [box for patch in patches if (box := _box(patch, struts[d], struts[1 - d], scene))]
        if found and (scene.y, scene.x)[d].scale != "category" and not _are_markers(found):
            # A box whose whiskers are out of sight must not pass for a bar.
            width, whole = boxes.extent(found[0].bar.patch.box, d), {box.bar.patch for box in found}
            cut = [p for p in patches if p not in whole and abs(boxes.extent(p.box, d) - width) <= ON_POINT]
            return [*_traces(found, scene, d), *(withheld("box", patch.layers) for patch in cut)]
    return []


def _is_notched(shape: Shape) -> bool:
    if shape.curved or not NOTCHED_POINTS[0] <= len(shape.points) <= NOTCHED_POINTS[1]:
        return False
    # Its two sides and the tips of its two notches.
    return any(len({round(point[d], 1) for point in shape.points}) == 4 for d in (0, 1))


def _are_markers(found: Sequence[_Box]) -> bool:
    """Square markers with error bars both ways have the same parts."""
    sides = [boxes.extent(box.bar.patch.box, d) for box in found for d in (0, 1)]
    return max(sides) - min(sides) <= ON_POINT


def _box(patch: Patch, across: Struts, along: Struts, scene: Scene) -> _Box | None:
    d, box = across.along, patch.box
    middle, width, low, high = boxes.centre(box)[d], boxes.extent(box, d), box[1 - d], box[3 - d]
    if width < MIN_WIDTH:
        return None
    stems = [
        s for s in along.between(middle, middle) if not boxes.same_span(s.box, scene.frame, 1 - d, ON_POINT)
    ]
    outline = patch.layers[0]
    waist = width if outline.rectangular else 2 * min(abs(point[d] - middle) for point in outline.points)
    medians = [
        s
        for s in across.centred(middle, low, high)
        if abs(boxes.extent(s.box, d) - waist) <= min(MEDIAN_SLACK, waist / 4)
    ]
    stems = [s for s in stems if s.box[1 - d] <= high + ON_POINT and s.box[3 - d] >= low - ON_POINT]
    if not medians or not stems:
        return None
    before = [s for s in stems if abs(s.box[3 - d] - low) <= ON_POINT]
    after = [s for s in stems if abs(s.box[1 - d] - high) <= ON_POINT]
    through = [s for s in stems if s.box[1 - d] < low - ON_POINT and s.box[3 - d] > high + ON_POINT]
    # A bar with a one-sided error bar has one stem, and no stroke across it but that bar's cap.
    inner = [s for s in medians if low + ON_POINT < s.box[1 - d] < high - ON_POINT]
    if not (before and after) and not (inner and (before or after or through)):
        return None
    stems = before + after or through
    ends = min(low, *(s.box[1 - d] for s in stems)), max(high, *(s.box[3 - d] for s in stems))
    caps = [
        s
        for end in ends
        for s in across.centred(middle, end, end)
        if boxes.extent(s.box, d) <= CAP_WIDTH * width
    ]
    places = [s.box[1 - d] for s in inner or medians]
    # A second stroke across the box is its mean.
    plain = max(places) - min(places) <= ON_POINT
    return _Box(Bar(patch, middle, places[0], None), ends if plain else None, (*medians, *stems, *caps))


def _traces(found: Sequence[_Box], scene: Scene, d: int) -> list[Trace]:
    along, bars = (scene.x, scene.y)[d], [box.bar for box in found]
    parts = {box.bar.patch: box for box in found}
    own = {shape for box in found for shape in (*box.bar.patch.layers, *box.strokes)}
    dots = find_dots([s for s in scene.shapes if s not in own], MAX_MARKER)
    by_category = around_ticks(bars, along, d)
    placed = told_apart(bars, along, scene) if by_category else along.scale != "category"
    traces = []
    for look, members in by_look(bars, d).items():
        shapes, whiskers = [], []
        for bar in members:
            box = parts[bar.patch]
            shapes += [*bar.patch.layers, *box.strokes]
            if ends := box.whiskers:
                in_line = (dot for dot in dots if abs(dot.spot[d] - bar.middle) <= ON_POINT)
                outliers = [dot for dot in in_line if not ends[0] <= dot.spot[1 - d] <= ends[1]]
                shapes += [part for dot in outliers for part in dot.parts]
                whiskers.append(Whiskers(ends, tuple(dot.spot[1 - d] for dot in outliers)))
        if (
            placed
            and len(whiskers) == len(members)
            and one_at_each_place(members, along, by_category=by_category)
        ):
            spots = tuple((bar.end, bar.middle) if d else (bar.middle, bar.end) for bar in members)
            traces.append(
                Trace(
                    "box",
                    look,
                    spots,
                    tuple(shapes),
                    bars=tuple(bar.patch.box for bar in members),
                    lying=bool(d),
                    by_category=by_category,
                    whiskers=tuple(whiskers),
                    lacking=any(_is_cut(one, scene.frame, 1 - d) for one in whiskers),
                )
            )
        else:
            traces.append(withheld("box", tuple(shapes)))
    return traces


def _is_cut(whiskers: Whiskers, frame: Box, d: int) -> bool:
    return min(whiskers.ends) < frame[d] - ON_POINT or max(whiskers.ends) > frame[d + 2] + ON_POINT
