"""Reads bars: rectangles of one thickness that stand on the baseline or on each other."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from msgspec import Struct

from extractors.charts.looks import Look, alike, patch_look
from extractors.charts.marks.trace import Scene, Trace
from extractors.charts.scales import evenly_spaced, nearest_tick, to_position
from extractors.page import Shape, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box
from storage.records.reading import Axis

TOUCH = 0.3
"""Points by which a bar may miss the baseline or the bar under it."""
SAME_THICKNESS = 0.12
"""The share by which bars may differ in thickness, in files that are snapped to pixels."""
MIN_THICKNESS = 0.8
"""Points. Thinner rectangles are drawn lines."""
OFF_CENTRE = 0.3
"""Of the distance between ticks: how far the middle of a group of bars may be from its tick."""
SAME_BOX = 0.12
"""Points by which the fill and the outline of one bar may differ."""
MAX_RECTANGLES = 800
"""More are the cells of a heat map or the markers of a scatter plot."""


class _Patch(Struct, frozen=True, eq=False):
    box: Box
    look: Look
    layers: tuple[Shape, ...]


class _Bar(Struct, frozen=True):
    patch: _Patch
    middle: float
    end: float
    start: float | None


def read_bars(scene: Scene) -> list[Trace]:
    patches = _patches(scene)
    readings = [_read(patches, scene, lying=lying) for lying in (False, True)]
    return max(readings, key=lambda traces: sum(len(trace.bars) for trace in traces))


def _patches(scene: Scene) -> list[_Patch]:
    rectangles = [
        s for s in scene.shapes if s.rectangular and not boxes.contains(s.box, scene.frame, 4 * TOUCH)
    ]
    if not 0 < len(rectangles) <= MAX_RECTANGLES:
        return []
    table = np.array([shape.box for shape in rectangles])
    layers: dict[int, list[Shape]] = defaultdict(list)
    for shape in rectangles:
        first = (np.abs(table - shape.box).max(axis=1) <= SAME_BOX).argmax()
        layers[int(first)].append(shape)
    patches = []
    for same in layers.values():
        # Segments of no height in one stack share their box, but each has a plain fill of its own.
        fills = [shape for shape in same if shape.fill and not shape.fill.pattern]
        for group in (
            [[shape] for shape in fills] if len(fills) > 1 and not boxes.area(same[0].box) else [same]
        ):
            look = patch_look(group)
            if look.edge or any(fill.color != WHITE or fill.pattern for fill in look.fills):
                patches.append(_Patch(group[0].box, look, tuple(group)))
    return patches


def _read(patches: Sequence[_Patch], scene: Scene, *, lying: bool) -> list[Trace]:
    along, across = (scene.y, [scene.x]) if lying else (scene.x, [scene.y, *filter(None, [scene.y2])])
    if across[0].scale == "category" or (lying and scene.y2):
        return []
    d = int(lying)
    thick = [patch for patch in patches if boxes.extent(patch.box, d) >= MIN_THICKNESS]
    thick = _of_one_thickness(thick, d)
    bars = _standing(thick, [_baseline(axis, scene.frame, 1 - d) for axis in across], d)
    if len(bars) < len(thick):
        # Some float, so this is a box plot or a waterfall, and the rest only happen to touch the baseline.
        return []
    bars = _without_spans(bars, scene.frame, 1 - d)
    if not bars or _overlap(bars) or (len(bars) == 1 and along.scale != "category"):
        return []
    by_category = _around_ticks(bars, along, d)
    if not by_category and (along.scale == "category" or _touching(bars, d)):
        return []
    series: dict[Look, list[_Bar]] = defaultdict(list)
    for bar in sorted(bars, key=lambda bar: bar.patch.layers[0].order):
        series[bar.patch.look].append(bar)
    if len(series) > 1 and by_category and not _told_apart(series, along, scene):
        return []
    stacked = any(bar.start is not None for bar in bars)
    traces = []
    for look, members in series.items():
        members.sort(key=lambda bar: -bar.middle if lying else bar.middle)
        places = [nearest_tick(along, bar.middle) if by_category else round(bar.middle, 1) for bar in members]
        # Two bars of one look in one place belong to series that nothing tells apart.
        if len(set(places)) == len(places):
            traces.append(
                Trace(
                    "bar",
                    look,
                    tuple((bar.end, bar.middle) if lying else (bar.middle, bar.end) for bar in members),
                    tuple(layer for bar in members for layer in bar.patch.layers),
                    bars=tuple(bar.patch.box for bar in members),
                    starts=tuple(bar.start for bar in members),
                    lying=lying,
                    stacked=stacked,
                    by_category=by_category,
                )
            )
    return traces


def _told_apart(series: dict[Look, list[_Bar]], axis: Axis, scene: Scene) -> bool:
    """Whether looks sort the bars into series, and do not merely give each bar of a group its own colour."""
    groups = Counter(nearest_tick(axis, bar.middle) for bars in series.values() for bar in bars)
    named = all(any(alike(look, swatch) for swatch in scene.swatches) for look in series)
    return named or max(groups.values()) in (1, len(series))


def _of_one_thickness(patches: Sequence[_Patch], d: int) -> list[_Patch]:
    counts = Counter(round(boxes.extent(patch.box, d), 1) for patch in patches)
    if not counts:
        return []
    usual = counts.most_common(1)[0][0]
    return [p for p in patches if abs(boxes.extent(p.box, d) - usual) <= max(SAME_THICKNESS * usual, TOUCH)]


class _Baseline(Struct, frozen=True):
    at: float
    beyond: int
    """0 if it is the axis's zero. Else it is the frame's edge, and bars may start past it in this direction."""


def _baseline(axis: Axis, frame: Box, d: int) -> _Baseline:
    if axis.scale == "log":
        rising = (float(axis.ticks[-1]) > float(axis.ticks[0])) == (
            axis.tick_positions[-1] > axis.tick_positions[0]
        )
        return _Baseline(frame[d], -1) if rising else _Baseline(frame[d + 2], 1)
    zero = to_position(axis, 0)
    if zero < frame[d] - TOUCH:
        return _Baseline(frame[d], -1)
    return _Baseline(frame[d + 2], 1) if zero > frame[d + 2] + TOUCH else _Baseline(zero, 0)


def _standing(patches: Sequence[_Patch], baselines: Sequence[_Baseline], d: int) -> list[_Bar]:
    """The patches that start on a baseline, and then those that start where one of them ends."""
    bars, rest = [], []
    for patch in patches:
        low, high, middle = patch.box[1 - d], patch.box[3 - d], boxes.centre(patch.box)[d]
        ends = [
            (abs(start - base.at), end)
            for base in baselines
            for start, end in ((low, high), (high, low))
            if (abs(start - base.at) <= TOUCH or (start - base.at) * base.beyond > 0)
            and (end - start) * base.beyond <= 0
        ]
        if ends:
            bars.append(_Bar(patch, middle, min(ends)[1], None))
        else:
            rest.append(patch)
    for under in bars:
        outward = under.end - boxes.centre(under.patch.box)[1 - d]
        for patch in [p for p in rest if abs(boxes.centre(p.box)[d] - under.middle) <= TOUCH]:
            low, high = patch.box[1 - d], patch.box[3 - d]
            start, end = (low, high) if outward > 0 else (high, low)
            if outward and abs(start - under.end) <= TOUCH:
                bars.append(_Bar(patch, under.middle, end, start))
                rest.remove(patch)
    return bars


def _without_spans(bars: Sequence[_Bar], frame: Box, d: int) -> list[_Bar]:
    """Shaded stretches of the background run from edge to edge, all of them."""
    spans = {id(bar) for bar in bars if boxes.same_span(bar.patch.box, frame, d, TOUCH)}
    real = {bar.patch.look for bar in bars if id(bar) not in spans}
    translucent = {bar.patch.look for bar in bars if any(fill.alpha < 1 for fill in bar.patch.look.fills)}
    return [bar for bar in bars if bar.patch.look in real or (real and bar.patch.look not in translucent)]


def _overlap(bars: Sequence[_Bar]) -> bool:
    """A bar painted over a longer one may mean either its own length or a share of a stack."""
    return any(
        boxes.meets(a.patch.box, b.patch.box, -3 * TOUCH) and abs(a.middle - b.middle) <= TOUCH
        for a, b in combinations(bars, 2)
        if boxes.area(a.patch.box) and boxes.area(b.patch.box)
    )


def _columns(bars: Sequence[_Bar]) -> list[float]:
    return sorted({round(bar.middle, 1) for bar in bars})


def _touching(bars: Sequence[_Bar], d: int) -> bool:
    """As in a histogram, where a bar stands for a range and not for the position of its middle."""
    thickness = boxes.extent(bars[0].patch.box, d)
    return any(b - a <= thickness + TOUCH for a, b in pairwise(_columns(bars)))


def _around_ticks(bars: Sequence[_Bar], axis: Axis, d: int) -> bool:
    """Whether the bars fall into groups, each plainly at one tick."""
    ticks, thickness = axis.tick_positions, boxes.extent(bars[0].patch.box, d)
    step = min(abs(b - a) for a, b in pairwise(ticks))
    columns = _columns(bars)
    owners = [nearest_tick(axis, column) for column in columns]
    offsets = [column - ticks[owner] for column, owner in zip(columns, owners, strict=True)]
    if (
        max(map(abs, offsets)) > step / 2 - thickness / 4
        or abs(max(offsets) + min(offsets)) / 2 > OFF_CENTRE * step
    ):
        return False
    gaps = [(b - a, p == q) for (a, p), (b, q) in pairwise(zip(columns, owners, strict=True))]
    within = [gap for gap, same in gaps if same]
    between = [gap for gap, same in gaps if not same]
    if within and between and min(between) <= min(within) + TOUCH:
        return False
    if axis.scale == "category":
        return True
    # On a numeric axis, single bars are at their own positions unless each is exactly on a tick.
    crowded = Counter((owner, bar.patch.look) for bar in bars for owner in [nearest_tick(axis, bar.middle)])
    centred = abs(max(offsets) + min(offsets)) <= 2 * TOUCH and (bool(within) or max(offsets) <= TOUCH)
    return centred and max(crowded.values()) == 1 and evenly_spaced(ticks)
