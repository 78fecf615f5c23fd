"""Reads bars: rectangles of one thickness that stand on the baseline or on each other."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, groupby, pairwise

from extractors.charts.marks.histograms import are_bins
from extractors.charts.marks.patches import (
    TOUCH,
    Bar,
    Baseline,
    Patch,
    baselines,
    by_look,
    cut_off,
    find_patches,
    standing,
    to_trace,
)
from extractors.charts.marks.slots import around_ticks, columns_of, one_at_each_place, told_apart
from extractors.charts.marks.trace import Scene, Trace
from extractors.charts.scales import to_position
from extractors.page import boxes
from storage.records.geometry import Box

SAME_THICKNESS = 0.12
"""The share by which bars may differ in thickness, in files that are snapped to pixels."""
PIXEL = 0.5
"""Points. The same for thin bars."""
MIN_THICKNESS = 0.8
"""Points. Thinner rectangles are drawn lines."""


def read_bars(scene: Scene) -> list[Trace]:
    patches = find_patches(scene)
    readings = [_read(patches, scene, d) for d in (0, 1)]
    return max(readings, key=lambda traces: sum(len(trace.bars) for trace in traces))


def _read(patches: Sequence[Patch], scene: Scene, d: int) -> list[Trace]:
    along = scene.y if d else scene.x
    thick = _of_one_thickness([p for p in patches if boxes.extent(p.box, d) >= MIN_THICKNESS], d)
    bars = standing(thick, baselines(scene, d), d)
    across = scene.x if d else scene.y
    if len(bars) < len(thick) and across.scale == "log" and not scene.y2:
        # ggplot2 starts its bars where the logarithm is zero.
        bars = standing(thick, [Baseline(to_position(across, 1), 0)], d)
    if len(bars) < len(thick):
        # Some float, so this is a waterfall or a timeline, and the rest only happen to touch the baseline.
        return []
    bars = _without_spans(bars, scene.frame, 1 - d)
    if not bars or _overlap(bars) or (len(bars) == 1 and along.scale != "category"):
        return []
    if along.scale != "category" and all(are_bins(found, scene, d) for found in by_look(bars, d).values()):
        return []
    by_category = around_ticks(bars, along, d)
    if not (told_apart(bars, along, scene) if by_category else along.scale != "category" and _apart(bars, d)):
        return []
    stacked = any(bar.start is not None for bar in bars)
    cut = cut_off(bars, scene.frame, d)
    return [
        to_trace("bar", members, d, cut, stacked=stacked, by_category=by_category)
        for members in by_look(bars, d).values()
        if one_at_each_place(members, along, by_category=by_category)
    ]


def _of_one_thickness(patches: Sequence[Patch], d: int) -> list[Patch]:
    counts = Counter(round(boxes.extent(patch.box, d), 1) for patch in patches)
    if not counts:
        return []
    usual = counts.most_common(1)[0][0]
    alike = [p for p in patches if abs(boxes.extent(p.box, d) - usual) <= max(SAME_THICKNESS * usual, PIXEL)]
    # Wider and narrower rectangles of the same look are more of the series, as in a histogram of uneven bins.
    looks = {patch.look for patch in alike}
    edges = {round(edge, 1) for patch in alike for edge in patch.box[1 - d :: 2]}
    kin = [p for p in patches if p.look in looks and any(round(e, 1) in edges for e in p.box[1 - d :: 2])]
    return alike if len(kin) == len(alike) else []


def _is_translucent(bar: Bar) -> bool:
    return any(fill.alpha < 1 for fill in bar.patch.look.fills)


def _without_spans(bars: Sequence[Bar], frame: Box, d: int) -> list[Bar]:
    """Shaded stretches of the background run from edge to edge, all of them."""
    real = {bar.patch.look for bar in bars if not boxes.same_span(bar.patch.box, frame, d, TOUCH)}
    translucent = {bar.patch.look for bar in bars if _is_translucent(bar)}
    return [bar for bar in bars if bar.patch.look in real or (real and bar.patch.look not in translucent)]


def _overlap(bars: Sequence[Bar]) -> bool:
    """An opaque bar painted over a longer one may mean either its own length or a share of a stack."""
    solid = sorted((bar for bar in bars if boxes.area(bar.patch.box)), key=lambda bar: bar.middle)
    return any(
        boxes.meets(a.patch.box, b.patch.box, -3 * TOUCH) and not (_is_translucent(a) and _is_translucent(b))
        for _, column in groupby(solid, lambda bar: round(bar.middle / (2 * TOUCH)))
        for a, b in combinations(column, 2)
    )


def _apart(bars: Sequence[Bar], d: int) -> bool:
    """Unlike a histogram's, where a bar stands for a range and not for the position of its middle."""
    thickness = boxes.extent(bars[0].patch.box, d)
    return all(b - a > thickness + TOUCH for a, b in pairwise(columns_of(bars)))
