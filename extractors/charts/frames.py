"""Boxes that could be plot areas. Which of them are is for their tick labels to say."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum
from itertools import pairwise
from math import inf

from msgspec import Struct

from extractors.charts.rules import AxisLine, Rule
from extractors.page import Page, boxes
from storage.records.geometry import Box

MIN_SIDE = 16.0
"""Points. Separates plot areas from swatches and markers."""
CORNER_SLACK = 1.2
"""Points by which two spines may miss their corner."""
MIN_GRID_LINES = 3
MAX_SPINES = 400
MAX_FRAMES = 300
"""Only the longest spines and the largest boxes are tried, which bounds the work on a crowded page."""


class Evidence(IntEnum):
    """From the weakest to the strongest sign that a box is the plot area."""

    AXIS_LINE = 0
    GRID = 1
    CLIP = 2
    SPINES = 3
    RECTANGLE = 4


class Frame(Struct, frozen=True):
    box: Box
    evidence: Evidence


def find_frames(page: Page, rules: Sequence[Rule], axes: Sequence[AxisLine]) -> list[Frame]:
    long = [rule for rule in rules if rule.length >= MIN_SIDE and not rule.shape.rectangular]
    long = sorted(long, key=lambda rule: -rule.length)[:MAX_SPINES]
    candidates = [
        *(Frame(boxes.intersection(s.box, s.clip), Evidence.RECTANGLE) for s in page.shapes if s.rectangular),
        *(Frame(box, Evidence.SPINES) for box in _corners(long)),
        *(Frame(clip, Evidence.CLIP) for clip in dict.fromkeys(shape.clip for shape in page.shapes)),
        *(Frame(box, Evidence.GRID) for box in _grids(long)),
        *(Frame(box, Evidence.AXIS_LINE) for box in _beside_axis_lines(page, long, axes)),
    ]
    frames: dict[tuple[int, ...], Frame] = {}
    for frame in candidates:
        if min(boxes.extent(frame.box, 0), boxes.extent(frame.box, 1)) >= MIN_SIDE:
            frames.setdefault(tuple(round(edge * 2) for edge in frame.box), frame)
    return sorted(frames.values(), key=lambda frame: -boxes.area(frame.box))[:MAX_FRAMES]


def _corners(rules: Sequence[Rule]) -> Iterator[Box]:
    verticals = [rule for rule in rules if rule.along == 1]
    for h in (rule for rule in rules if rule.along == 0):
        for v in verticals:
            if abs(v.at - h.low) <= CORNER_SLACK and abs(h.at - v.high) <= CORNER_SLACK:
                yield v.at, v.low, h.high, h.at


def _grids(rules: Sequence[Rule]) -> Iterator[Box]:
    families: dict[tuple[int, int, int], list[Rule]] = defaultdict(list)
    for rule in rules:
        families[rule.along, round(rule.low), round(rule.high)].append(rule)
    grids = [family for family in families.values() if len({rule.at for rule in family}) >= MIN_GRID_LINES]
    for family in grids:
        places, rule = [member.at for member in family], family[0]
        first, last = min(places), max(places)
        # The plot goes on past its outermost grid lines, as far as those that cross them.
        spans = [
            (other[0].low, other[0].high)
            for other in grids
            if other[0].along != rule.along
            and other[0].low - CORNER_SLACK <= first
            and last <= other[0].high + CORNER_SLACK
            and other[0].length < last - first + 2 * max(b - a for a, b in pairwise(sorted(places)))
            and any(rule.low <= member.at <= rule.high for member in other)
        ]
        first, last = min([first, *(low for low, _ in spans)]), max([last, *(high for _, high in spans)])
        yield (rule.low, first, rule.high, last) if rule.along == 0 else (first, rule.low, last, rule.high)


def _on_inner_baseline(rule: Rule, bars: Sequence[Box]) -> list[Box]:
    """Bars that go both ways from a place inside the axis line's span."""
    d = rule.along
    beside = [
        bar
        for bar in bars
        if (bar[0] > rule.at if d else bar[3] < rule.at)
        and rule.low - CORNER_SLACK <= bar[d] <= bar[d + 2] <= rule.high + CORNER_SLACK
    ]
    shared = Counter(round(bar[edge], 1) for bar in beside for edge in (d, d + 2)).most_common(1)
    base = shared[0][0] if shared else None
    ways = [[bar for bar in beside if round(bar[edge], 1) == base] for edge in (d, d + 2)]
    return ways[0] + ways[1] if all(ways) else []


def _before_next_axis(rule: Rule, bars: Sequence[Box], axes: Sequence[AxisLine]) -> Sequence[Box]:
    """Those beyond it belong to the next panel."""
    others = [
        line.rule.at
        for line in axes
        if line.rule.along == rule.along and line.rule.low < rule.high and line.rule.high > rule.low
    ]
    if rule.along == 1:
        end = min((at for at in others if at > rule.at + MIN_SIDE), default=inf)
        return [bar for bar in bars if bar[0] < end]
    end = max((at for at in others if at < rule.at - MIN_SIDE), default=-inf)
    return [bar for bar in bars if bar[3] > end]


def _beside_axis_lines(page: Page, rules: Sequence[Rule], axes: Sequence[AxisLine]) -> Iterator[Box]:
    """A bar chart may have one axis line and nothing else. Its plot area then reaches as far as its bars."""
    fills = [boxes.intersection(s.box, s.clip) for s in page.shapes if s.rectangular and s.fill][:MAX_FRAMES]
    for rule in rules:
        bars = _before_next_axis(rule, fills, axes)
        if rule.along == 1:
            feet = [b for b in bars if b[0] > rule.at and abs(b[3] - rule.high) <= CORNER_SLACK]
            own: Box = (rule.at, rule.low, rule.at, rule.high)
        else:
            feet = [b for b in bars if b[3] < rule.at and abs(b[0] - rule.low) <= CORNER_SLACK]
            own = (rule.low, rule.at, rule.high, rule.at)
        feet = feet if len(feet) > 1 else _on_inner_baseline(rule, bars)
        if len(feet) > 1:
            stacks = [b for b in bars if any(boxes.same_span(b, foot, 1 - rule.along, 0.1) for foot in feet)]
            yield boxes.union([own, *stacks])
