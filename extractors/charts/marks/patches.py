"""Rectangles that stand on a baseline or on each other: what bars and histograms have in common.

`d` is the dimension in which they stand side by side: 0 if they are upright, 1 if they are lying.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from extractors.charts.looks import Look, patch_look
from extractors.charts.marks.trace import Scene, Trace
from extractors.charts.scales import to_position
from extractors.page import Shape, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box
from storage.records.reading import Axis, Mark

TOUCH = 0.3
"""Points by which a bar may miss the frame, or the bar under it or beside it."""
ON_BASELINE = 0.75
"""The same for the baseline. Vega snaps its ticks to pixels, and not its bars."""
SAME_BOX = 0.12
"""Points by which the fill and the outline of one bar may differ."""
SHORT_OF_WHOLE = 0.01
"""Of the frame. Shares that were rounded may add up to so much less than the whole."""
MAX_RECTANGLES = 2000
"""More are the cells of a heat map or the markers of a scatter plot."""


class Patch(Struct, frozen=True, eq=False):
    box: Box
    look: Look
    layers: tuple[Shape, ...]


class Bar(Struct, frozen=True):
    patch: Patch
    middle: float
    end: float
    start: float | None


class Baseline(Struct, frozen=True):
    at: float
    beyond: int
    """0 if it is the axis's zero. Else it is the frame's edge, and bars may start past it in this direction."""

    def holds(self, place: float) -> bool:
        return abs(place - self.at) <= ON_BASELINE or (place - self.at) * self.beyond > 0


def layered(shapes: Sequence[Shape]) -> list[list[Shape]]:
    """Groups the shapes that share a box."""
    table = np.array([shape.box for shape in shapes])
    layers: dict[int, list[Shape]] = defaultdict(list)
    for shape in shapes:
        layers[int((np.abs(table - shape.box).max(axis=1) <= SAME_BOX).argmax())].append(shape)
    return list(layers.values())


def find_patches(scene: Scene) -> list[Patch]:
    rectangles = [
        s for s in scene.shapes if s.rectangular and not boxes.contains(s.box, scene.frame, 4 * TOUCH)
    ]
    if len(rectangles) > MAX_RECTANGLES:
        return []
    patches = []
    for same in layered(rectangles):
        for group in _by_fill(same):
            look = patch_look(group)
            if look.edge not in (None, WHITE) or any(
                fill.color != WHITE or fill.pattern for fill in look.fills
            ):
                patches.append(Patch(group[0].box, look, tuple(group)))
    return patches


def _by_fill(layers: Sequence[Shape]) -> list[list[Shape]]:
    """Bars of two series may share their box, as those of no height do. Each begins with a plain fill."""
    groups: list[list[Shape]] = [[]]
    for shape in layers:
        if _is_plain(shape) and any(_is_plain(s) and s.fill != shape.fill for s in groups[-1]):
            groups.append([])
        groups[-1].append(shape)
    return groups


def _is_plain(shape: Shape) -> bool:
    return shape.fill is not None and not shape.fill.pattern and shape.fill.color != WHITE


def baselines(scene: Scene, d: int) -> list[Baseline]:
    """One for each axis that could measure the values."""
    axes = ([] if scene.y2 else [scene.x]) if d else [scene.y, *filter(None, [scene.y2])]
    return [_baseline(axis, scene.frame, 1 - d) for axis in axes if axis.scale != "category"]


def _baseline(axis: Axis, frame: Box, d: int) -> Baseline:
    if axis.scale == "log":
        rising = (float(axis.ticks[-1]) > float(axis.ticks[0])) == (
            axis.tick_positions[-1] > axis.tick_positions[0]
        )
        return Baseline(frame[d], -1) if rising else Baseline(frame[d + 2], 1)
    zero = to_position(axis, 0)
    if zero < frame[d] - TOUCH:
        return Baseline(frame[d], -1)
    if zero > frame[d + 2] + TOUCH:
        return Baseline(frame[d + 2], 1)
    # A scale that is fitted to snapped ticks may put its zero just outside.
    return Baseline(min(max(zero, frame[d]), frame[d + 2]), 0)


def standing(patches: Sequence[Patch], bases: Sequence[Baseline], d: int) -> list[Bar]:
    """The patches that start on a baseline, and then those that start where one of them ends."""
    bars, rest = [], []
    for patch in patches:
        low, high, middle = patch.box[1 - d], patch.box[3 - d], boxes.centre(patch.box)[d]
        ends = [
            (abs(start - base.at), end)
            for base in bases
            for start, end in ((low, high), (high, low))
            if base.holds(start) and (end - start) * base.beyond <= 0
        ]
        if ends:
            bars.append(Bar(patch, middle, min(ends)[1], None))
        else:
            rest.append((middle, patch))
    for under in bars:
        outward = under.end - boxes.centre(under.patch.box)[1 - d]
        for middle, patch in [pair for pair in rest if abs(pair[0] - under.middle) <= TOUCH]:
            low, high = patch.box[1 - d], patch.box[3 - d]
            start, end = (low, high) if outward > 0 else (high, low)
            if outward and abs(start - under.end) <= TOUCH:
                bars.append(Bar(patch, under.middle, end, start))
                rest.remove((middle, patch))
    return bars


def by_look(bars: Sequence[Bar], d: int) -> dict[Look, list[Bar]]:
    """Looks in paint order, and the bars of each from left to right or from bottom to top."""
    series: dict[Look, list[Bar]] = defaultdict(list)
    for bar in sorted(bars, key=lambda bar: bar.patch.layers[0].order):
        series[bar.patch.look].append(bar)
    return {look: sorted(found, key=lambda b: -b.middle if d else b.middle) for look, found in series.items()}


def cut_off(bars: Sequence[Bar], frame: Box, d: int) -> set[Patch]:
    """A program that sets no clip ends a long bar at the frame. Stacks of shares all end there."""
    found = [
        bar
        for bar in bars
        if min(abs(bar.end - frame[1 - d]), abs(bar.end - frame[3 - d]))
        <= TOUCH
        < boxes.extent(bar.patch.box, 1 - d)
        and not boxes.same_span(bar.patch.layers[0].clip, frame, 1 - d, 4 * TOUCH)
    ]
    slack = SHORT_OF_WHOLE * boxes.extent(frame, 1 - d)
    tops = {bar.middle for bar in bars if min(abs(bar.end - edge) for edge in frame[1 - d :: 2]) <= slack}
    shares = any(bar.start is not None for bar in bars) and len(tops) >= sum(b.start is None for b in bars)
    return set() if shares else {bar.patch for bar in found}


def to_trace(
    mark: Mark, bars: Sequence[Bar], d: int, cut: set[Patch], *, stacked: bool, by_category: bool = False
) -> Trace:
    return Trace(
        mark,
        bars[0].patch.look,
        tuple((bar.end, bar.middle) if d else (bar.middle, bar.end) for bar in bars),
        tuple(layer for bar in bars for layer in bar.patch.layers),
        bars=tuple(bar.patch.box for bar in bars),
        starts=tuple(bar.start for bar in bars),
        cut=tuple(index for index, bar in enumerate(bars) if bar.patch in cut),
        lying=bool(d),
        stacked=stacked,
        by_category=by_category,
    )
