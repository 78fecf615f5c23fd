"""Axes that cross inside the plot area while their labels stay at its edges, as spreadsheets draw them."""

from collections.abc import Sequence
from itertools import product

from msgspec.structs import replace

from extractors.charts.frames import CORNER_SLACK
from extractors.charts.rules import AxisLine, Rule


def moved_to_edges(lines: Sequence[AxisLine]) -> list[Rule]:
    """Copies of the inner axis lines and their marks, on the left and bottom edges of the area that they span."""
    level, upright = ([line for line in lines if line.rule.along == d] for d in (0, 1))
    moved: list[Rule] = []
    for h, v in product(level, upright):
        if _reaches(h.rule, v.rule) and _reaches(v.rule, h.rule):
            moved += _moved(h, v, v.rule.high) + _moved(v, h, h.rule.low)
    return list(dict.fromkeys(moved))


def _reaches(rule: Rule, other: Rule) -> bool:
    return rule.low - CORNER_SLACK <= other.at <= rule.high + CORNER_SLACK


def _moved(line: AxisLine, crossed: AxisLine, edge: float) -> list[Rule]:
    other = crossed.rule
    if not other.low + CORNER_SLACK < line.rule.at < other.high - CORNER_SLACK:
        return []
    shift = edge - line.rule.at
    if abs(shift) <= CORNER_SLACK + line.marks[0].length:
        # A line that is only as far in as a tick mark is long has its marks at the edge already.
        ticked = any(abs(mark.at - edge) <= CORNER_SLACK for mark in crossed.marks)
        return [replace(line.rule, at=edge)] if ticked else []
    marks = [replace(mark, low=mark.low + shift, high=mark.high + shift) for mark in line.marks]
    return [replace(line.rule, at=edge), *marks]
