"""Reads histograms: bars that touch along a numeric axis, or the outline of such bars."""

from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np

from extractors.charts.looks import Look
from extractors.charts.marks.patches import (
    TOUCH,
    Bar,
    Baseline,
    baselines,
    by_look,
    cut_off,
    find_patches,
    standing,
    to_trace,
)
from extractors.charts.marks.steps import LEVEL
from extractors.charts.marks.trace import Scene, Trace
from extractors.page import Point, Shape, boxes

MIN_BINS = 3
TOUCHING = 0.5
"""The share of a histogram's bars that touch the next. Some programs leave out the empty bins."""
WHOLE = 0.05
"""Of a bin, by which a run of equal bins may miss a whole number of them."""
EVEN = 0.7
"""The share of an outline's treads that have the least width, from which all bins have it."""
MAX_BINS = 5000
"""In one outline. More come of one very narrow bin among uneven ones."""


def read_histograms(scene: Scene) -> list[Trace]:
    patches = find_patches(scene)
    for d, along in enumerate((scene.x, scene.y)):
        if along.scale == "category":
            continue
        bars = standing(patches, baselines(scene, d), d)
        placed = {bar.patch for bar in bars}
        floating = {patch.look for patch in patches if patch not in placed}
        series = by_look(bars, d)
        binned = [
            found for look, found in series.items() if look not in floating and are_bins(found, scene, d)
        ]
        if binned and not any(_encloses(a, b, d) for a, b in combinations(binned, 2)):
            # Under rectangles that are no bins, these are the lowest cells of a heat map.
            stacked = any(bar.start is not None for bar in bars)
            if not stacked or len(binned) == len(series):
                return [
                    to_trace("histogram", found, d, cut_off(bars, scene.frame, d), stacked=stacked)
                    for found in binned
                ]
    return []


def are_bins(bars: Sequence[Bar], scene: Scene, d: int) -> bool:
    spans = sorted((bar.patch.box[d], bar.patch.box[d + 2]) for bar in bars)
    gaps = [b[0] - a[1] for a, b in pairwise(spans)]
    return (
        len(bars) >= MIN_BINS
        and min(gaps) >= -TOUCH
        and sum(gap <= TOUCH for gap in gaps) >= TOUCHING * len(gaps)
        and not all(boxes.same_span(bar.patch.box, scene.frame, 1 - d, TOUCH) for bar in bars)
    )


def _encloses(under: Sequence[Bar], over: Sequence[Bar], d: int) -> bool:
    """An opaque histogram that is nowhere higher than the one behind it looks like the foot of a stack."""
    fills = over[0].patch.look.fills
    if not fills or fills[0].alpha < 1 or any(bar.start is not None for bar in (*under, *over)):
        return False
    lengths = {round(bar.middle): boxes.extent(bar.patch.box, 1 - d) for bar in under}
    return all(boxes.extent(b.patch.box, 1 - d) <= lengths.get(round(b.middle), 0) + TOUCH for b in over)


def outlined_histogram(
    steps: Sequence[Point], base: Baseline, look: Look, shapes: tuple[Shape, ...]
) -> Trace | None:
    """`steps` is a flight of steps from left to right."""
    treads = [(a[0], b[0], a[1]) for a, b in pairwise(steps) if b[0] - a[0] > LEVEL]
    # Off the foot of an axis without a zero, the drawing does not say how low a bin is.
    bins = [tread for tread in _split(treads) if not (base.beyond and base.holds(tread[2]))]
    if len(bins) < MIN_BINS:
        return None
    return Trace(
        "histogram",
        look,
        tuple(((left + right) / 2, y) for left, right, y in bins),
        shapes,
        bars=tuple((left, min(y, base.at), right, max(y, base.at)) for left, right, y in bins),
    )


def _split(treads: list[tuple[float, float, float]]) -> list[tuple[float, float, float]]:
    """Neighbouring bins of one height may be drawn as one tread."""
    widths = np.array([right - left for left, right, _ in treads])
    if len(treads) < MIN_BINS:
        return treads
    narrow = widths[widths <= widths.min() * (1 + 2 * WHOLE)]
    counts = widths / narrow.mean()
    if (
        len(narrow) < EVEN * len(widths)
        or np.abs(counts - counts.round()).max() > WHOLE
        or counts.sum() > MAX_BINS
    ):
        return treads
    return [
        (a, b, y)
        for (left, right, y), count in zip(treads, counts, strict=True)
        for a, b in pairwise(np.linspace(left, right, round(count) + 1).tolist())
    ]
