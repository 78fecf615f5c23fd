"""Sorts bars and boxes into the categories that they stand at."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from extractors.charts.marks.patches import TOUCH, Bar
from extractors.charts.marks.trace import Scene
from extractors.charts.scales import evenly_spaced, nearest_tick
from extractors.page import boxes
from storage.records.reading import Axis

OFF_CENTRE = 0.3
"""Of the distance between ticks: how far the middle of a group of bars may be from its tick."""


def columns_of(bars: Sequence[Bar]) -> list[float]:
    return sorted({round(bar.middle, 1) for bar in bars})


def around_ticks(bars: Sequence[Bar], axis: Axis, d: int) -> bool:
    """Whether the bars fall into groups, each plainly at one tick."""
    ticks, thickness = axis.tick_positions, boxes.extent(bars[0].patch.box, d)
    if len(ticks) < 2:
        return True
    step = min(abs(b - a) for a, b in pairwise(ticks))
    columns = columns_of(bars)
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
    crowded = Counter((nearest_tick(axis, bar.middle), bar.patch.look) for bar in bars)
    centred = abs(max(offsets) + min(offsets)) <= 2 * TOUCH and (bool(within) or max(offsets) <= TOUCH)
    return centred and max(crowded.values()) == 1 and evenly_spaced(ticks)


def told_apart(bars: Sequence[Bar], axis: Axis, scene: Scene) -> bool:
    """Whether looks sort the bars into series, and do not merely give each bar of a group its own colour."""
    looks = {bar.patch.look for bar in bars}
    groups = Counter(nearest_tick(axis, bar.middle) for bar in bars)
    return len(looks) == 1 or max(groups.values()) in (1, len(looks)) or all(map(scene.names, looks))


def one_at_each_place(bars: Sequence[Bar], axis: Axis, *, by_category: bool) -> bool:
    """Two bars of one look in one place belong to series that nothing tells apart."""
    places = {nearest_tick(axis, bar.middle) if by_category else round(bar.middle, 1) for bar in bars}
    return len(places) == len(bars)
