"""Finds the marks on one side of a frame, and the exact place that each tick label names."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median

from msgspec import Struct

from extractors.charts.numbers import tick_values
from extractors.charts.paragraphs import merged
from extractors.charts.rules import MAX_MARK_LENGTH, Rule
from extractors.charts.sides import Side
from extractors.page import Text, boxes
from storage.records.geometry import Box

LABEL_OVERHANG = 0.45
"""Ems by which the middle of a label may lie past the end of its side."""
MARK_SLACK = 0.8
"""Points by which a tick mark may miss its spine."""
LONG_MARK = 0.032
"""Of the frame's longer side. ROOT's tick marks grow with its frame, and are up to 3% of it."""
GRID_SHARE = 0.6
"""Of the frame. A legend may cut a grid line short."""
SNAP = 0.6
"""Ems from a label's middle to its mark, at most."""
SNAP_SPREAD = 0.45
"""Ems by which that distance may differ between the labels of one axis."""
AT_EDGE = 0.12
"""Ems. A label without a mark that is this near to the end of its side names that end."""
SURELY_AT_EDGE = 0.06
"""The same, where nothing else says that the side ends on a round value."""
RAISED = 0.075
"""Ems by which an exponent raises the middle of a label over that of its digits."""
STRAY = 0.2
"""Ems past the end of its side from which a label needs a mark to be this frame's."""
TALL = 16.0
"""Ems. Programs centre a label on its value to about 0.08 em, which is 0.5% of an axis this long."""
FLUSH = 0.1
"""Points by which a label that is set flush with the frame may miss it."""


class Ticks(Struct, frozen=True):
    """In order of page coordinate."""

    labels: tuple[Text, ...]
    positions: tuple[float, ...]
    exact: bool
    """Whether the positions are good enough to measure values by."""
    runs: tuple[Text, ...]
    """The page's texts that the labels are made of."""


def tick_marks(frame: Box, side: Side, rules: Sequence[Rule], reach: float = 0) -> list[Rule]:
    """The short strokes that touch a side, or lie up to `reach` outside it, as on a spine that is set off."""
    low, high = frame[side.along] - MARK_SLACK, frame[side.along + 2] + MARK_SLACK
    inner, outer = sorted((frame[side.index], frame[side.index] + reach * side.outward))
    longest = max(MAX_MARK_LENGTH, LONG_MARK * boxes.longest_side(frame))
    return [
        rule
        for rule in rules
        if rule.along == side.across
        and rule.low <= outer + MARK_SLACK
        and rule.high >= inner - MARK_SLACK
        and low <= rule.at <= high
        and rule.length <= longest
        and not rule.shape.rectangular
    ]


def grid_lines(frame: Box, side: Side, rules: Sequence[Rule]) -> list[float]:
    low, high = frame[side.along] - MARK_SLACK, frame[side.along + 2] + MARK_SLACK
    first, last = frame[side.across], frame[side.across + 2]
    return [
        rule.at
        for rule in rules
        if rule.along == side.across
        and low <= rule.at <= high
        and min(rule.high, last) - max(rule.low, first) >= GRID_SHARE * (last - first)
        and not (rule.shape.rectangular and rule.shape.stroke)
    ]


def without_corners(frame: Box, side: Side, ticks: Ticks) -> list[Ticks]:
    """Where panels touch, a label at a corner may be the neighbour's. These are the ticks without such."""
    if len(ticks.runs) != len(ticks.labels):
        return []
    at_start = abs(ticks.positions[0] - frame[side.along]) <= ticks.labels[0].size * LABEL_OVERHANG
    at_end = abs(ticks.positions[-1] - frame[side.along + 2]) <= ticks.labels[0].size * LABEL_OVERHANG
    cuts = [slice(1, None)] * at_start + [slice(None, -1)] * at_end + [slice(1, -1)] * (at_start and at_end)
    trimmed = [Ticks(ticks.labels[cut], ticks.positions[cut], ticks.exact, ticks.runs[cut]) for cut in cuts]
    return [rest for rest in trimmed if len(rest.labels) > 2]


def anchor(side: Side, text: Text) -> float:
    """A slanted label points at its tick with the end that is nearer to the frame."""
    if text.angle % 90 == 0:
        return side.middle(text.box)
    return min(text.start, text.end, key=lambda point: point[side.across] * side.outward)[side.along]


def place_labels(frame: Box, side: Side, groups: list[list[Text]], rules: Sequence[Rule]) -> Ticks | None:
    labels = [merged(group) for group in groups]
    if len(labels) < 2:
        return None
    runs, em = tuple(run for group in groups for run in group), labels[0].size
    reach = max(min(side.near(frame, label.box) for label in labels), 0)
    middles = [side.middle(label.box) for label in labels]
    anchors = [anchor(side, label) for label in labels]
    flush = [_flush_edge(frame, side, label, rules) or side.middle(label.box) for label in labels]
    for places in mark_sets(frame, side, rules, reach):
        if side.along == 0 and len(labels) > 2 and flush != middles and (fit := _snap(flush, places, em, 0)):
            return Ticks(tuple(labels), fit[1], True, runs)
        fits = [fit for wanted in (anchors, middles) if (fit := _snap(wanted, places, em, labels[0].angle))]
        if fits:
            return Ticks(tuple(labels), min(fits)[1], True, runs)
    if one_each := _one_mark_each(side, labels, tick_marks(frame, side, rules, reach)):
        return Ticks(tuple(labels), one_each, True, runs)
    if any(b - a < em / 2 for a, b in pairwise(anchors)):
        return None
    if labels[0].angle % 90:
        return Ticks(tuple(labels), tuple(anchors), False, runs)
    if side.along == 0 and labels[0].angle == 0:
        # Text is centred exactly along its baseline, but across it only as well as the font's height is known.
        return Ticks(tuple(labels), tuple(middles), not tick_marks(frame, side, rules), runs)
    shift = _unmarked_shift(frame, side, labels, rules)
    return Ticks(tuple(labels), tuple(middle + (shift or 0) for middle in middles), shift is not None, runs)


def _flush_edge(frame: Box, side: Side, label: Text, rules: Sequence[Rule]) -> float | None:
    """Vega sets the first and the last label flush with the frame, rather than centred on its edge."""
    edges = (frame[end] for end in (0, 2) if label.angle == 0 and abs(label.box[end] - frame[end]) <= FLUSH)
    # A centred label may end there by chance, but then the edge has no mark.
    marked = (e for e in edges if any(abs(mark.at - e) <= FLUSH for mark in tick_marks(frame, side, rules)))
    return next(marked, None)


def _unmarked_shift(frame: Box, side: Side, labels: Sequence[Text], rules: Sequence[Rule]) -> float | None:
    """From the middles of labels without marks to their values, or None if that is not known well enough."""
    # One stroke on the edge is a marker, and no tick mark.
    if len(tick_marks(frame, side, rules)) > 1:
        return None
    em, low, high = labels[0].size, frame[side.along], frame[side.along + 2]
    powers = ["^" in label.text and label.angle == 0 for label in labels]
    usual = -RAISED * em * all(powers)
    ends = [(labels[0], low), (labels[-1], high)]
    misses = [(edge - side.middle(label.box), label.text) for label, edge in ends]
    near = [(miss, text) for miss, text in misses if abs(miss - usual) <= AT_EDGE * em]
    for miss, text in reversed(near):
        if len(near) > 1 or abs(miss - usual) <= SURELY_AT_EDGE * em or tick_values([text]) == [0]:
            return miss
    # Labels that miss a grid have been moved. One or two lines are reference lines.
    grid = [at for at in grid_lines(frame, side, rules) if low + MARK_SLACK < at < high - MARK_SLACK]
    tall = boxes.extent(frame, 1) >= TALL * em and (len(labels) > 2 or all(powers)) and len(grid) < 3
    return usual if tall and side is Side.LEFT and all(powers) == any(powers) else None


def _one_mark_each(side: Side, labels: Sequence[Text], marks: Sequence[Rule]) -> tuple[float, ...]:
    """Labels that were moved by hand still cover their marks."""
    places = sorted({round(mark.at, 3) for mark in marks})
    covered = len(places) == len(labels) > 2 and all(
        label.angle % 90 == 0
        and abs(side.middle(label.box) - at)
        <= boxes.extent(label.box, side.along) / 2 + max(MARK_SLACK, STRAY * label.size)
        for label, at in zip(labels, places, strict=True)
    )
    return tuple(places) if covered else ()


def mark_sets(frame: Box, side: Side, rules: Sequence[Rule], reach: float) -> list[list[float]]:
    """Where labels could point, likeliest first: major marks before minor ones, and marks before the grid."""
    marks = sorted(tick_marks(frame, side, rules, reach), key=lambda rule: -rule.length)
    by_length = [
        [rule.at for rule in group] for _, group in groupby(marks, lambda rule: round(rule.length, 1))
    ]
    grid = grid_lines(frame, side, rules)
    all_marks, edges = [rule.at for rule in marks], [frame[side.along], frame[side.along + 2]]
    sets = [*by_length, all_marks, grid, all_marks + grid + edges]
    return [places for places in sets if len(places) > 1]


def _snap(
    wanted: Sequence[float], places: Sequence[float], em: float, angle: int
) -> tuple[float, tuple[float, ...]] | None:
    """The typical miss, and each label's mark."""
    nearest = [min(places, key=lambda place: abs(place - w)) for w in wanted]
    # All labels miss their marks alike, which tells a mark from a marker's stroke that lies nearer.
    usual = median(place - w for place, w in zip(nearest, wanted, strict=True)) if len(wanted) > 2 else 0
    nearest = [min(places, key=lambda place: abs(place - w - usual)) for w in wanted]
    misses = [place - w for place, w in zip(nearest, wanted, strict=True)]
    if angle % 90:
        em *= 2
    if max(map(abs, misses)) > SNAP * em or max(misses) - min(misses) > SNAP_SPREAD * em:
        return None
    return (abs(median(misses)), tuple(nearest)) if all(b > a for a, b in pairwise(nearest)) else None


def label_box(ticks: Ticks) -> Box:
    return boxes.union(label.box for label in ticks.labels)
