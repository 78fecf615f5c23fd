"""Gives each line the arrowheads that belong to it."""

from collections.abc import Sequence
from math import dist

import shapely
from msgspec import Struct
from shapely import LineString

from extractors.flowcharts.heads import OFF_AXIS, Head, misfit
from extractors.flowcharts.ink import Ink, Line, Mark, Outline
from extractors.flowcharts.plane import distinct, heading, offset
from extractors.page import Point, boxes

AIM = 0.15
"""Ems of a line's end that give its direction."""
RIVAL = 0.06
"""A head also serves the lines that suit it within this much of the best, as when connectors overlap."""
ALONG = 0.97
"""The cosine between a head in the middle of a line and the line."""
IN_TURN = 2
"""Painting operations from a line to the heads that were painted with it."""
STUB = 1.5
"""Widths of a line. A filled mark on it that is narrower is its cap or a corner, and no head."""
TWICE = 0.3
"""Points between the vertices of one line that was painted twice."""


class End(Struct, frozen=True):
    point: Point
    """The tip, if there is a head."""
    direction: Point
    """Outwards."""
    pointed: bool


class Wire(Struct, frozen=True, eq=False):
    order: int
    course: LineString
    width: float
    ends: tuple[End, End]


class Wiring(Struct, frozen=True):
    wires: list[Wire]
    outlines: list[Outline]
    """Those of the ink, and the closed marks that were no heads."""


def _bare_end(points: Sequence[Point], em: float) -> End:
    """The end at the first point."""
    inner = next((point for point in points if dist(point, points[0]) >= AIM * em), points[1])
    return End(points[0], heading(inner, points[0]), pointed=False)


def _once(lines: Sequence[Line]) -> list[Line]:
    found = {tuple((round(x / TWICE), round(y / TWICE)) for x, y in line.points): line for line in lines}
    return list(found.values())


def _claims(
    lines: list[Line], marks: list[Mark], em: float
) -> tuple[dict[tuple[Line, int], Head], set[Mark]]:
    """The head at each end of a line, where 0 is its start, and the marks that these are."""
    ends = [(line, side, _bare_end(line.points[:: 1 - 2 * side], em)) for line in lines for side in (0, 1)]
    tree = shapely.STRtree([shapely.Point(end.point) for _, _, end in ends])
    heads: dict[tuple[Line, int], Head] = {}
    used, owned = set(), set()
    for mark in marks:
        fits = []
        for index in sorted(tree.query(shapely.box(*mark.box), "dwithin", boxes.longest_side(mark.box))):
            line, side, end = ends[index]
            # Two loose strokes, like the fold of a note, are a head only if they were painted with the line.
            apart = len(mark.otherwise) > 1 and abs(mark.order - line.order) > IN_TURN + 1
            for head in () if apart or line in mark.otherwise else mark.heads:
                if (
                    not _is_stub(mark, head, line)
                    and (error := misfit(head, end.point, end.direction, line.width)) is not None
                ):
                    fits.append((error, abs(mark.order - line.order), line, side, head))
        if not fits:
            continue
        used.add(mark)
        # Where heads crowd, a line's own is the one that was painted with it.
        least, _, _, _, best = min(fits, key=lambda fit: (fit[1] > IN_TURN, fit[0]))
        served = [
            (line, side)
            for error, _, line, side, head in fits
            if head is best and abs(error - least) <= RIVAL
        ]
        owned.add(min(served, key=lambda end: (end[0].order > mark.order, abs(mark.order - end[0].order))))
        for line, side in served:
            known = heads.get((line, side))
            if known is None or offset(known.tip, known.direction, best.tip)[0] > 0:
                heads[line, side] = best
    # An arrow that sets out from under another's head does not get a second head by that.
    return {
        end: head for end, head in heads.items() if end in owned or (end[0], 1 - end[1]) not in heads
    }, used


def _is_stub(mark: Mark, head: Head, line: Line) -> bool:
    filled = any(isinstance(part, Outline) and not part.stroked for part in mark.otherwise)
    return filled and head.width < STUB * line.width


def wire_up(ink: Ink) -> Wiring:
    lines = _once(ink.lines)
    # A short elbow looks like an open head, so it is tried as both.
    elbows = [line for mark in ink.marks for line in mark.otherwise if isinstance(line, Line)]
    _, used = _claims(lines + elbows, ink.marks, ink.em)
    spare = [mark for mark in ink.marks if mark not in used]
    lines += [line for mark in spare for line in mark.otherwise if isinstance(line, Line)]
    heads, used = _claims(lines, [mark for mark in ink.marks if mark in used], ink.em)
    wires = {line: _wire(line, heads.get((line, 0)), heads.get((line, 1)), ink.em) for line in lines}
    outlines = list(ink.outlines)
    for mark in ink.marks:
        if mark not in used and not _direct_midway(mark, wires):
            outlines += [outline for outline in mark.otherwise if isinstance(outline, Outline)]
    return Wiring(_without_buried(list(wires.values())), outlines)


def _without_buried(wires: list[Wire]) -> list[Wire]:
    """Of two opposite arrows that are painted on each other, one line may get both heads. The other adds no ink."""
    doubles = [wire for wire in wires if all(end.pointed for end in wire.ends)]
    inked = shapely.STRtree([wire.course.buffer(TWICE, 2) for wire in doubles])
    return [
        wire
        for wire in wires
        if any(end.pointed for end in wire.ends) or not len(inked.query(wire.course, "within"))
    ]


def _wire(line: Line, first: Head | None, last: Head | None, em: float) -> Wire:
    start, end = (
        End(head.tip, head.direction, pointed=True) if head else _bare_end(points, em)
        for head, points in ((first, line.points), (last, line.points[::-1]))
    )
    return Wire(
        line.order, LineString(distinct([start.point, *line.points, end.point])), line.width, (start, end)
    )


def _direct_midway(mark: Mark, wires: dict[Line, Wire]) -> bool:
    """A head in the middle of a line points to one of its ends. An open one on an arrow may be an elbow."""
    for line, wire in wires.items():
        opened = any(isinstance(part, Line) for part in mark.otherwise)
        if (opened and any(end.pointed for end in wire.ends)) or line in mark.otherwise:
            continue
        if not boxes.meets(wire.course.bounds, mark.box):
            continue
        for head in mark.heads:
            axis = shapely.points([head.base, head.tip])
            if shapely.distance(axis, wire.course).max() > OFF_AXIS * head.width / 2:
                continue
            base, tip = shapely.line_locate_point(wire.course, axis)
            if abs(tip - base) < ALONG * dist(head.base, head.tip):
                continue
            start, end = (
                End(e.point, e.direction, e.pointed or (tip > base) == bool(i))
                for i, e in enumerate(wire.ends)
            )
            wires[line] = Wire(wire.order, wire.course, wire.width, (start, end))
            for part in mark.otherwise:
                if isinstance(part, Line):
                    wires.pop(part, None)
            return True
    return False
