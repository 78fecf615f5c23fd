"""Says what each end of a wire meets: a place, other wires, or nothing that is certain."""

from collections.abc import Sequence
from math import dist

import shapely
from msgspec import Struct
from shapely import LineString

from extractors.flowcharts.places import Place, Places, holds
from extractors.flowcharts.plane import dot, moved
from extractors.flowcharts.wires import End, Wire
from extractors.flowcharts.wording import blocks_of
from extractors.page import boxes

TOUCH = 0.3
"""Ems. An end this near to an outline is on it, whichever way it points."""
REACH = 1.5
"""Ems that an end may stop short of what it points at."""
FAR = 0.7
"""Ems. An end that stops shorter than this must aim well into a box, and not just graze it."""
TEXT_MARGIN = 0.3
"""Ems around a bare text within which an end must aim."""
TIE = 0.08
"""Ems. Two places whose distances differ by less are equally near."""
JOINT = 0.08
"""Ems between an end and the edge of a wire that it joins."""
MEMBER_GAP = 0.5
"""Ems. An end on a frame that is this near to a member may mean either."""
SQUARE = 0.05
"""The cosine between the two arms of an elbow."""
CENTRAL = 0.35
"""How far from a box's centre a line that aims at it ends, in the box's shorter side."""


class Landing(Struct, frozen=True):
    place: Place | None = None
    wires: tuple[Wire, ...] = ()


def _is_nearer_its_frame(end: shapely.Point, member: Place, near: Sequence[Place]) -> bool:
    """An end just inside a frame may mean the frame, although it points at a member."""
    frames = (place for place in near if place.kind == "group" and holds(place, member))
    return any(frame.area.exterior.distance(end) < member.area.distance(end) for frame in frames)


class Surroundings:
    def __init__(self, found: Places, wires: Sequence[Wire], em: float) -> None:
        self._places, self._wires, self._em = found.places, wires, em
        self._place_tree = shapely.STRtree([place.area for place in found.places])
        self._wire_tree = shapely.STRtree([wire.course for wire in wires])
        self._clutter = shapely.STRtree(found.clutter)
        self._dots = shapely.STRtree(found.dots)

    def dots_at(self, end: End) -> list[int]:
        return sorted(self._dots.query(shapely.Point(end.point), "dwithin", TOUCH * self._em).tolist())

    def is_marked(self, course: LineString) -> bool:
        """Whether a scrap of ink lies at either end."""
        tips, near = course.boundary, TOUCH * self._em
        scraps = self._wire_tree.geometries[self._wire_tree.query(tips, "dwithin", near)]
        return bool(len(self._clutter.query(tips, "dwithin", near))) or any(
            scrap.length < min(REACH * self._em, course.length / 2) for scrap in scraps
        )

    def land(self, wire: Wire, end: End) -> Landing:
        point = shapely.Point(end.point)
        near = self._place_tree.query(point, "dwithin", (REACH + TEXT_MARGIN) * self._em)
        places = [
            self._places[index] for index in sorted(near) if self._may_end_at(wire, self._places[index])
        ]
        touched = [(gap, place) for place in places if (gap := self._touch(wire, end, place)) is not None]
        aimed = [(gap, place) for place in places if (gap := self._aim(wire, end, place)) is not None]
        joined = self._joined(wire, end)
        if self._is_elbow(end, joined) and not any(
            place.area.distance(point) <= TIE * self._em + wire.width
            for place in places
            if place.kind != "group"
        ):
            return Landing(wires=joined)
        if touched:
            place = self._nearest(touched, [place for _, place in aimed])
            return Landing(None if place and self._is_doubtful(wire, end, place, places) else place)
        # Connectors that fan out from one point short of a box do not join each other.
        fanned = all(
            any(dist(end.point, other.point) <= TOUCH * self._em for other in one.ends) for one in joined
        )
        if joined and not (fanned and aimed):
            return Landing(wires=joined)
        if not aimed or any(
            place.kind in ("shape", "picture") and place.area.contains(point) for place in places
        ):
            return Landing()
        ray = LineString([end.point, moved(end.point, end.direction, min(gap for gap, _ in aimed))])
        blocked = len(self._clutter.query(ray, "dwithin", TIE * self._em))
        place = None if blocked else self._nearest(aimed, [])
        # An end that stops at another wire means that wire, and not its label.
        if place and place.kind == "text" and self._crosses(ray, wire):
            return Landing()
        if place and _is_nearer_its_frame(point, place, places):
            return Landing()
        # From a distance, an arrow may mean one cell or the whole table.
        return Landing(None if place and place.cell else place)

    def _crosses(self, ray: LineString, wire: Wire) -> bool:
        return any(self._wires[index] is not wire for index in self._wire_tree.query(ray, "intersects"))

    def _is_doubtful(self, wire: Wire, end: End, place: Place, near: Sequence[Place]) -> bool:
        """The end may mean a member just inside the frame, its head is hidden, or it has crossed the box."""
        point, step = shapely.Point(end.point), MEMBER_GAP * self._em
        if place.kind == "group":
            members = [other for other in near if other.kind == "box" and holds(place, other)]
            return any(member.area.distance(point) <= step for member in members)
        if self._picks_a_text(wire, end, place):
            return True
        if not end.pointed:
            return False
        if place.area.contains(shapely.Point(moved(end.point, end.direction, -step))):
            ahead = shapely.Point(moved(end.point, end.direction, step))
            return (place.opaque and place.order > wire.order) or not place.area.contains(ahead)
        leaves = place.area.contains(shapely.Point(wire.ends[end is wire.ends[0]].point))
        return not leaves and place.area.intersection(wire.course).length > self._em

    def _picks_a_text(self, wire: Wire, end: End, place: Place) -> bool:
        """An end that shows well inside a box with several texts means one of them."""
        point = shapely.Point(end.point)
        deep = place.area.contains(point) and place.area.exterior.distance(point) > MEMBER_GAP * self._em
        covered = place.opaque and place.order > wire.order
        return deep and not covered and len(blocks_of(place.texts)) > 1

    def _is_elbow(self, end: End, joined: Sequence[Wire]) -> bool:
        """Two plain ends at a right angle are one line, however near a box they meet."""
        return not end.pointed and any(
            not other.pointed
            and dist(end.point, other.point) <= TOUCH * self._em
            and abs(dot(end.direction, other.direction)) <= SQUARE
            for wire in joined
            for other in wire.ends
        )

    def _may_end_at(self, wire: Wire, place: Place) -> bool:
        """A wire within a frame does not end at the frame."""
        if place.kind == "text":
            # An ellipsis says that the wire goes on.
            return any(char.isalnum() for text in place.texts for char in text.text)
        return not place.area.buffer(TOUCH * self._em, 2).contains(wire.course)

    def _touch(self, wire: Wire, end: End, place: Place) -> float | None:
        if place.kind == "text":
            return None
        point = shapely.Point(end.point)
        gap = place.area.exterior.distance(point)
        if gap <= TOUCH * self._em + (min(wire.width, self._em) if end.pointed else 0):
            return gap
        if place.kind == "group" or not place.area.contains(point):
            return None
        span = place.area.bounds
        central = point.distance(place.area.centroid) <= CENTRAL * min(boxes.extent(span, d) for d in (0, 1))
        covered = place.opaque and place.order > wire.order
        # Deep in a box and off its centre, an end means a spot in it.
        shallow = place.kind == "box" and gap <= REACH * self._em and any(one.pointed for one in wire.ends)
        return gap if shallow or covered or (central and place.kind != "picture") else None

    def _aim(self, wire: Wire, end: End, place: Place) -> float | None:
        reach = min(REACH * self._em, max(wire.course.length, self._em))
        point, ray = shapely.Point(end.point), LineString([end.point, moved(end.point, end.direction, reach)])
        if place.kind == "text":
            # A label lies beside its wire; a node lies ahead of it.
            ahead = place.area.distance(point) <= place.area.distance(wire.course) + TIE * self._em
            if (
                not ahead
                or place.area.intersects(wire.course)
                or place.area.distance(ray) > TEXT_MARGIN * self._em
            ):
                return None
            return place.area.distance(point)
        if place.area.contains(point) or not place.area.intersects(ray):
            return None
        gap = point.distance(place.area.intersection(ray))
        onward = LineString([end.point, moved(end.point, end.direction, reach + place.area.length)])
        grazes = gap > FAR * self._em and not place.area.buffer(-TOUCH * self._em, 2).intersects(onward)
        return None if grazes else gap

    def _nearest(self, found: list[tuple[float, Place]], aimed: list[Place]) -> Place | None:
        least = min(gap for gap, _ in found)
        tied = [place for gap, place in found if gap <= least + TIE * self._em]
        if any(place.kind == "group" and holds(place, other) for place in tied for other in tied):
            return None
        tied = [place for place in tied if not any(holds(place, other) for other in tied)]
        if len(tied) > 1:
            tied = [place for place in tied if place in aimed]
        return tied[0] if len(tied) == 1 else None

    def _joined(self, wire: Wire, end: End) -> tuple[Wire, ...]:
        dots = [self._dots.geometries[index] for index in self.dots_at(end)]
        spot = shapely.union_all([shapely.Point(end.point), *dots])
        near = [self._wires[index] for index in sorted(self._wire_tree.query(spot, "dwithin", self._em))]
        slack = JOINT * self._em + (wire.width if end.pointed else wire.width / 2)
        return tuple(
            other
            for other in near
            if other is not wire and other.course.distance(spot) <= slack + other.width / 2
        )
