"""Says whether a panel without tick labels is measured on its neighbour's axis."""

from collections import Counter
from collections.abc import Sequence

from extractors.charts.axes import Ruler
from extractors.charts.facets import same_size
from extractors.charts.rules import Rule
from extractors.charts.sides import Side
from extractors.charts.ticks import grid_lines, tick_marks
from extractors.page import Text, boxes
from storage.records.geometry import Box

ALIGNED = 0.6
"""Points by which the edges or ticks of panels that share an axis may differ."""
LABEL_REACH = 6.0
"""Ems from a frame to its axis label, past the tick labels. Below a panel, the next one's title lies as near."""


def shares(frame: Box, ruler: Ruler, texts: Sequence[Text], rules: Sequence[Rule], *, faceted: bool) -> bool:
    """It does if it has marks at all the ruler's ticks, or is drawn just like the ruler's panel, which has none.

    Facets need no marks: those with a scale of their own show it. Nor do categories, at which the data must stand.
    """
    side = ruler.side
    marks, grid = [rule.at for rule in tick_marks(frame, side, rules)], _grid(frame, side, rules)
    lines = set(map(round, grid))
    if not marks and faceted and len(lines) <= 2:
        return True
    if not marks and same_size(frame, ruler.frame):
        same_lines = lines == set(map(round, _grid(ruler.frame, side, rules)))
        if ruler.axis.scale == "category" and (same_lines or len(lines) <= 2):
            return True
        if same_lines and len(lines) <= 2 and not tick_marks(ruler.frame, side, rules):
            return _labels(frame, side, texts) <= _labels(ruler.frame, side, texts)
    places = [*marks, *grid, frame[side.along], frame[side.along + 2]] if marks or grid else []
    return all(any(abs(place - p) <= ALIGNED for place in places) for p in ruler.axis.tick_positions)


def _grid(frame: Box, side: Side, rules: Sequence[Rule]) -> list[float]:
    """Without a dashed line that is the only one of its pen, which is a reference line."""
    near = [rule for rule in rules if boxes.meets(rule.shape.box, frame)]
    pens = Counter(rule.shape.stroke for rule in near)
    lone = {pen for pen, count in pens.items() if count == 1 and pen and pen.dash}
    return grid_lines(frame, side, [rule for rule in rules if rule.shape.stroke not in lone])


def _labels(frame: Box, side: Side, texts: Sequence[Text]) -> set[str]:
    """The words that run along a side. A panel with other words than its neighbour's measures something else."""
    return {
        text.text
        for text in texts
        if text.angle == 90 * side.along
        and 0 <= side.near(frame, text.box) <= (LABEL_REACH if side.along else 1) * text.size
        and frame[side.along] <= side.middle(text.box) <= frame[side.along + 2]
    }
