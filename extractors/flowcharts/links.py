"""Follows wires through forks and merges, from the places they leave to those they point at."""

from collections import deque
from collections.abc import Sequence

import shapely
from msgspec import Struct
from shapely import LineString
from shapely.ops import substring

from extractors.flowcharts.landings import TOUCH, Landing, Surroundings
from extractors.flowcharts.places import Place, Places, holds
from extractors.flowcharts.plane import clusters, distinct
from extractors.flowcharts.wires import Wire
from extractors.flowcharts.wording import area_of
from extractors.page import Point

MAX_NET = 40
"""Wires. More that join each other are a grid or a drawing."""


class Link(Struct, frozen=True, eq=False):
    source: Place
    target: Place
    directed: bool
    course: LineString
    order: int


class Links(Struct, frozen=True):
    links: list[Link]
    loose: list[Wire]
    """The wires that the links do not wholly explain."""
    met: set[Place]
    """All places that a wire ends at, also a loose one."""
    dots: set[int]
    """Indexes of the dots that are junctions or line caps."""

    def reaches(self, place: Place) -> bool:
        """Whether a wire ends at it, or at a group around it."""
        return any(other is place or (other.kind == "group" and holds(other, place)) for other in self.met)


class _Terminal(Struct, frozen=True):
    wire: Wire
    side: int
    place: Place

    @property
    def pointed(self) -> bool:
        return self.wire.ends[self.side].pointed


_Landings = dict[Wire, list[Landing]]


def follow(all_wires: Sequence[Wire], found: Places, em: float) -> Links:
    solid = [place for place in found.places if place.kind not in ("group", "text")]
    tree = shapely.STRtree([place.area.buffer(TOUCH * em / 2, 2) for place in solid])
    inner = [wire for wire in all_wires if len(tree.query(wire.course, "within"))]
    wires = [wire for wire in all_wires if wire not in inner]
    covers = [place for place in found.places if place.stroked]
    tree_of_covers = shapely.STRtree([place.area for place in covers])
    around = Surroundings(found, wires, em)
    landings = {wire: [around.land(wire, end) for end in wire.ends] for wire in wires}
    number = {wire: index for index, wire in enumerate(wires)}
    joints = [(number[w], number[other]) for w in wires for landing in landings[w] for other in landing.wires]
    met = {landing.place for pair in landings.values() for landing in pair if landing.place}
    result = Links([], [wire for wire in inner if any(end.pointed for end in wire.ends)], met, set())
    # A text that a plain line runs up to may be a label in a gap of that line.
    gaps = {
        landing.place
        for wire in wires
        if not any(end.pointed for end in wire.ends)
        for landing in landings[wire]
        if landing.place and landing.place.kind == "text" and not any(one.wires for one in landings[wire])
    }
    for members in clusters(len(wires), joints):
        net = [wires[index] for index in members]
        links = _links(net, landings) if len(net) <= MAX_NET else []
        if links and _draws_box(net, found, em):
            links = []
        dots = {dot for wire in net for end in wire.ends for dot in around.dots_at(end)}
        if not links:
            result.loose.extend(net)
            links = [link for wire in net if len(net) > 1 for link in _links([wire], landings, alone=True)]
        # A mark at the end of a plain line may be a head of a kind that is not known.
        sure = [link for link in links if link.directed or not (dots or around.is_marked(link.course))]
        sure = [
            link
            for link in sure
            if link.source not in gaps and not _passes_through(link, covers, tree_of_covers, em)
        ]
        result.links.extend(sure)
        result.dots.update(dots)
        if len(sure) < len(links):
            result.loose.extend(net)
    return result


def _passes_through(link: Link, covers: Sequence[Place], tree: shapely.STRtree, em: float) -> bool:
    """A line that runs behind a box, or straight through its words, looks like two that end at it."""
    for place in (covers[index] for index in tree.query(link.course)):
        if place in (link.source, link.target) or place.area.intersection(link.course).length <= em:
            continue
        if place.opaque and place.order > link.order:
            if not holds(place, link.source) and not holds(place, link.target):
                return True
        elif any(area_of(text).intersects(link.course) for text in place.texts):
            return True
    return False


def _draws_box(net: list[Wire], found: Places, em: float) -> bool:
    """Joined strokes that close around a bare text are its outline."""
    if len(net) < 2:
        return False
    texts = [place for place in found.places if place.kind == "text"]
    inked = shapely.union_all([wire.course.buffer(TOUCH * em / 2, 2) for wire in net])
    holes = [shapely.Polygon(ring) for part in shapely.get_parts(inked) for ring in part.interiors]
    return any(hole.contains(text.area.centroid) for hole in holes for text in texts)


def _links(net: list[Wire], landings: _Landings, *, alone: bool = False) -> list[Link]:
    """Empty unless the net can be read in only one way."""
    ends = [(wire, side, landing) for wire in net for side, landing in enumerate(landings[wire])]
    if any(not landing.place and (alone or not landing.wires) for _, _, landing in ends):
        return []
    terminals = [_Terminal(wire, side, landing.place) for wire, side, landing in ends if landing.place]
    sources = [terminal for terminal in terminals if not terminal.pointed]
    targets = [terminal for terminal in terminals if terminal.pointed]
    if not targets and len(sources) == 2:
        return _plain(sources, net, landings)
    # An ornament on a box, such as a crown, can look like a loop with two heads.
    if not sources and len(net) == 1 and targets[0].place is not targets[1].place:
        pairs = [(targets[0], targets[1]), (targets[1], targets[0])]
    elif 1 in (len({terminal.place for terminal in side}) for side in (sources, targets)):
        pairs = [(source, target) for source in sources for target in targets]
    else:
        return []
    links = [
        link for source, target in pairs if (link := _link(source, target, net, landings, directed=True))
    ]
    return links if len(links) == len(pairs) else []


def _plain(terminals: list[_Terminal], net: list[Wire], landings: _Landings) -> list[Link]:
    """Neither end has a head, though a wire on the way may."""
    first, second = terminals
    if first.place is second.place:
        return []
    directed = any(end.pointed for wire in net for end in wire.ends)
    if not directed and any(t.place.kind in ("text", "picture") or t.place.cell for t in terminals):
        return []
    ways = [_link(a, b, net, landings, directed=directed) for a, b in ((first, second), (second, first))]
    links = [link for link in ways if link]
    return links[:1] if len(links) == 1 or not directed else []


def _link(
    source: _Terminal, target: _Terminal, net: list[Wire], landings: _Landings, *, directed: bool
) -> Link | None:
    """None if no way leads there without running against a head."""
    queue: deque[tuple[Wire, Point, list[Point]]] = deque(
        [(source.wire, source.wire.ends[source.side].point, [])]
    )
    seen = {source.wire}
    while queue:
        wire, entry, behind = queue.popleft()
        if wire is target.wire:
            points = _along(
                wire, entry, wire.ends[target.side].point, whole=target.side if not behind else None
            )
            course = distinct(behind + points)
            if not points or len(course) < 2:
                return None
            return Link(source.place, target.place, directed, LineString(course), wire.order)
        for other in net:
            joint = None if other in seen else _joint(wire, other, landings)
            if joint and (points := _along(wire, entry, joint)):
                seen.add(other)
                queue.append((other, joint, behind + points))
    return None


def _joint(a: Wire, b: Wire, landings: _Landings) -> Point | None:
    for wire, other in ((a, b), (b, a)):
        for end, landing in zip(wire.ends, landings[wire], strict=True):
            if other in landing.wires:
                return end.point
    return None


def _along(wire: Wire, entry: Point, leave: Point, whole: int | None = None) -> list[Point]:
    """Empty if that is against the wire's only head. `whole` is the side that a run over all of it ends at."""
    start, stop = shapely.line_locate_point(wire.course, shapely.points([entry, leave])).tolist()
    if whole is not None:
        start, stop = (0, wire.course.length) if whole else (wire.course.length, 0)
    ahead, back = (wire.ends[side].pointed for side in ((1, 0) if stop > start else (0, 1)))
    if back and not ahead and abs(stop - start) > wire.course.length / 2:
        return []
    return [(x, y) for x, y in substring(wire.course, start, stop).coords]
