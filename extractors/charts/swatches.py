"""Finds the swatch beside a text, and says how it looks. Lengths are in ems of the text."""

from collections.abc import Sequence
from math import dist, inf

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from extractors.charts.looks import Look, is_grey, marker_look, patch_look, symbol_of
from extractors.charts.sides import Side
from extractors.page import Shape, Text, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box

SWATCH_GAP = 2.2
SWATCH_WIDTH = 6.0
SWATCH_HEIGHT = 2.4
"""At most: from the text to its swatch, and the swatch's size."""
JUST_BEFORE = 6
"""Painting operations between things that are painted along with each other."""
LEVEL = 0.4
HALF_LINE = 0.75
"""From the middle of a swatch to the middle of its text, and to that of the first of two lines."""
MIN_LINE_LENGTH = 0.6
"""Separates a line swatch from a stroke of a marker."""
MAX_MARKER = 1.5
"""Separates the arm of a plus sign from a line with an error bar."""
LONGEST_ARM = 1.5
"""Times the size of a cross. A longer stroke through it is an error bar."""
MARKER_SHARE = 0.8
"""Of a tile. Ink that spans more of it is a hatch."""
MAX_BOX_POINTS = 40
"""Of a box with rounded corners."""
CENTRED = 0.2
"""Points by which places that are meant to be the same may differ."""
ROUNDING = 0.01
"""Points between the parts of a swatch that touch."""


def find_swatch(
    text: Text, side: Side, level: float, shapes: Sequence[Shape], table: NDArray[np.float64]
) -> list[Shape]:
    em, y = text.size, boxes.centre(text.box)[1]
    gaps = (table[:, 2 - side.index] - text.box[side.index]) * side.outward / em
    small = (table[:, 2] - table[:, 0] <= SWATCH_WIDTH * em) & (
        table[:, 3] - table[:, 1] <= SWATCH_HEIGHT * em
    )
    offsets = ((table[:, 1] + table[:, 3]) / 2 - y) / em
    beside = small & (offsets >= -LEVEL) & (offsets <= level) & (gaps >= 0) & (gaps <= SWATCH_WIDTH)
    near = [shapes[index] for index in np.flatnonzero(beside).tolist()]
    if near and (backing := _backing(text, shapes, table)):
        near = [s for s in near if s.order >= backing.order or not boxes.meets(backing.box, s.box)]
    # A text that is centred in its column lies farther from its swatch, the shorter it is.
    seeds = [shape for shape in near if side.near(text.box, shape.box) <= SWATCH_GAP * em] or [
        shape for shape in near if 0 < text.order - shape.order <= JUST_BEFORE
    ]
    if not seeds:
        return []
    # Data may pass under a legend, but a swatch is painted along with its text.
    seed = min(seeds, key=lambda shape: abs(shape.order - text.order))
    along = [s for s in near if s.clip == seed.clip or abs(s.order - seed.order) <= JUST_BEFORE]
    box = boxes.union(s.box for s in along if boxes.meets(s.box, seed.box))
    parts = [s for s in along if boxes.meets(s.box, box, ROUNDING)]
    box = boxes.union(part.box for part in parts)
    # The caps of an error bar lie above and below the text's level.
    off_level = small & ~beside & (np.abs(offsets) <= HALF_LINE) & (gaps >= 0)
    caps = (shapes[index] for index in np.flatnonzero(off_level).tolist())
    parts += [
        cap
        for cap in caps
        if len(cap.points) == 2
        and abs(cap.order - seed.order) <= JUST_BEFORE
        and (boxes.contains(box, cap.box, CENTRED) or _is_whisker(cap, box))
    ]
    orders = {part.order for part in parts}
    # pgfplots shows a series of bars as two small ones, in one path.
    twins = [s for s in near if s.rectangular and s.order in orders and s not in parts]
    return _painted_with(seed, parts + twins)


def _is_whisker(stroke: Shape, box: Box) -> bool:
    """Of the small box plot that stands for a series of boxes."""
    middle = boxes.centre(box)[0]
    return boxes.meets(stroke.box, box, CENTRED) and all(abs(x - middle) <= CENTRED for x, _ in stroke.points)


def _backing(text: Text, shapes: Sequence[Shape], table: NDArray[np.float64]) -> Shape | None:
    """The last fill that was painted behind the text. What lies under that is data, and no swatch."""
    left, top, right, bottom = text.box
    around = (
        (table[:, 0] < left - text.size)
        & (table[:, 1] <= top)
        & (table[:, 2] >= right)
        & (table[:, 3] >= bottom)
    )
    behind = (shapes[index] for index in np.flatnonzero(around)[::-1].tolist())
    return next(
        (s for s in behind if s.fill and s.order < text.order and len(s.points) < MAX_BOX_POINTS), None
    )


def _painted_with(seed: Shape, parts: Sequence[Shape]) -> list[Shape]:
    """Leaves out data that a legend covers: it was painted long before."""
    patch = next((p for p in reversed(parts) if p.rectangular and p.fill and p is not seed), None)
    if patch and seed.order < patch.order and boxes.contains(patch.box, seed.box, -0.1):
        return [part for part in parts if part.order >= patch.order]
    return list(parts)


def swatch_look(swatch: Sequence[Shape], em: float) -> Look:
    box = boxes.union(shape.box for shape in swatch)
    lines = [
        shape
        for shape in swatch
        if shape.stroke
        and boxes.extent(shape.box, 1) < 0.05
        and boxes.extent(shape.box, 0) >= MIN_LINE_LENGTH * em
    ]
    if lines and not _is_star(lines[0], swatch, em):
        line = max(lines, key=lambda shape: boxes.extent(shape.box, 0))
        length = boxes.extent(line.box, 0)
        if body := _box_plot_body(line, swatch) or _area_under(line, swatch) or _walled_patch(swatch):
            return patch_look(body)
        others = [s for s in swatch if s is not line and boxes.extent(s.box, 0) < 0.9 * length]
        solid = [shape for shape in others if len(shape.points) > 2]
        # Strokes that cross are a marker, unless they have caps or lie under the line, as error bars do.
        crossed = [s for s in others if s.order >= line.order and any(_cross(s, other) for other in others)]
        parts = solid or (_without_error_bar(crossed, line) if len(crossed) == len(others) else [])
        return Look(line=line.stroke, symbol=symbol_of(parts) if parts else None)
    if marker := _lone_marker(swatch, box):
        return marker_look(marker)
    patches = [shape for shape in swatch if shape.rectangular]
    # ggplot2 sets each swatch on a tile of the background's colour.
    top = [shape for shape in patches if boxes.same(shape.box, patches[-1].box, CENTRED)]
    plain = [shape for shape in top if shape.fill and not shape.fill.pattern and shape.fill.color != WHITE]
    if len(plain) > 1 and plain[0].fill and plain[0].fill != plain[1].fill and is_grey(plain[0].fill.color):
        top.remove(plain[0])
    look = patch_look(top)
    # A square may stand for bars or for markers.
    square = abs(boxes.extent(top[-1].box, 0) - boxes.extent(top[-1].box, 1)) <= CENTRED if top else False
    return replace(look, symbol=symbol_of(top), ink=marker_look(top).ink) if square else look


def _without_error_bar(strokes: Sequence[Shape], line: Shape) -> list[Shape]:
    """The bar is drawn in the line's pen. A marker in another pen is whole without it."""
    arms = [stroke for stroke in strokes if stroke.stroke != line.stroke]
    return arms if len(arms) > 1 else list(strokes)


def _box_plot_body(line: Shape, swatch: Sequence[Shape]) -> list[Shape]:
    """The coloured box of a small box plot, whose median would pass for a line."""
    return [
        shape
        for shape in swatch
        if shape.rectangular
        and shape.fill
        and line.stroke
        and is_grey(line.stroke.paint.color)
        and not is_grey(shape.fill.color)
        and boxes.same_span(shape.box, line.box, 0, CENTRED)
    ]


def _area_under(line: Shape, swatch: Sequence[Shape]) -> list[Shape]:
    """plotly shows an area as a fill that hangs from its line."""
    hanging = [s for s in swatch if s.rectangular and s.fill and dist(s.box[:2], line.box[:2]) <= CENTRED]
    return hanging if len(swatch) == 2 else []


def _walled_patch(swatch: Sequence[Shape]) -> list[Shape]:
    """A patch that is outlined a side at a time, so that its top or bottom would pass for a line."""
    patches = [shape for shape in swatch if shape.rectangular and shape.fill]
    sides = [shape for shape in swatch if len(shape.points) == 2]
    if not patches or len(sides) < 4 or len(patches) + len(sides) < len(swatch):
        return []
    box = patches[0].box
    walled = all(
        boxes.contains(box, side.box, CENTRED) and not boxes.meets(box, side.box, -CENTRED) for side in sides
    )
    return patches if walled else []


def _is_star(line: Shape, swatch: Sequence[Shape], em: float) -> bool:
    """Whether the level stroke is no line, but one arm of a plus sign or an asterisk."""
    length = boxes.extent(line.box, 0)
    pens = {shape.stroke.width for shape in swatch if shape.stroke and len(shape.points) == 2}
    # A marker of its own on the crossing, solid or in another pen, makes the upright stroke an error bar.
    marked = len(pens) > 1 or any(len(s.points) > 2 and boxes.extent(s.box, 0) < length for s in swatch)
    return (
        length <= MAX_MARKER * em
        and not marked
        and any(
            _cross(line, other) and abs(boxes.extent(other.box, 1) - length) <= CENTRED
            for other in swatch
            if len(other.points) == 2
        )
        and all(boxes.extent(other.box, 0) <= length + CENTRED for other in swatch if len(other.points) == 2)
    )


def _lone_marker(swatch: Sequence[Shape], box: Box) -> list[Shape]:
    """The parts of a marker that is no square, without its error bar or the tile behind it."""
    patches = [shape for shape in swatch if shape.rectangular]
    parts = [shape for shape in swatch if not shape.rectangular]
    if patches and parts:
        inner = boxes.union(part.box for part in parts)
        on_tile = all(boxes.same(p.box, box, CENTRED) for p in patches) and boxes.contains(box, inner, -1)
        if not on_tile or boxes.longest_side(inner) > MARKER_SHARE * boxes.longest_side(box):
            return []
    # A legend may repeat the marker.
    parts = [part for part in parts if boxes.meets(part.box, parts[-1].box)]
    slanted = [part for part in parts if min(boxes.extent(part.box, d) for d in (0, 1)) > CENTRED]
    arm = max((boxes.longest_side(part.box) for part in slanted), default=inf)
    arms = [part for part in parts if boxes.longest_side(part.box) <= LONGEST_ARM * arm]
    return [part for part in parts if len(part.points) > 2] or arms


def _cross(a: Shape, b: Shape) -> bool:
    return a.points != b.points and dist(boxes.centre(a.box), boxes.centre(b.box)) <= CENTRED
