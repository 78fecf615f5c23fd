"""Finds the nodes whose listed edges are all that a person would see at them."""

from collections import defaultdict
from collections.abc import Sequence
from unicodedata import name as character_name

import shapely
from shapely import Geometry, LineString

from extractors.flowcharts.landings import MEMBER_GAP, TOUCH
from extractors.flowcharts.links import Link, Links
from extractors.flowcharts.places import Place, Places, holds
from extractors.flowcharts.plane import moved
from extractors.flowcharts.wires import End
from extractors.flowcharts.wording import spell

NEAR = 2.0
"""Ems. A loose end or an unexplained shape that is this near to a node may lead to it."""
AHEAD = 5.0
"""Ems. So may a loose end that points at it from this far."""
CONVEX = 0.9
"""An outline that fills less of its hull may be an arrow, or have one grown onto it."""


def complete_nodes(listed: Sequence[Link], followed: Links, found: Places, em: float) -> set[Place]:
    """A place that no listed link reaches is complete too, if nothing comes near it."""
    ends = {place for link in listed for place in (link.source, link.target)}
    dropped = [link for link in followed.links if link not in listed]
    lines = [*(wire.course for wire in followed.loose), *(link.course for link in dropped)]
    tips = [_zone(end, em) for wire in followed.loose for end in wire.ends]
    scraps = [
        *found.clutter,
        *(dot for index, dot in enumerate(found.dots) if index not in followed.dots),
        *(place.area for place in found.places if place not in ends and _may_be_arrow(place)),
    ]
    # What leads to a frame may be meant for any of its members.
    frames = [
        place
        for place in found.places
        if place.kind == "group"
        and (place in followed.met or _is_near(place.area.exterior, tips, 0) or _is_bent(place))
    ]
    doubted = {place for link in (*dropped, *_doubled(listed, em)) for place in (link.source, link.target)}
    return {
        place
        for place in found.places
        if not (place in doubted or place.cell or _is_bent(place))
        and not any(holds(frame, place) for frame in frames)
        and not _is_near(place.area, lines, TOUCH * em)
        and not _is_near(place.area, tips, 0)
        and not _is_near(place.area, [scrap for scrap in scraps if scrap is not place.area], NEAR * em)
        and not any(_brushes(link, place, em) for link in listed)
    }


def _is_near(area: Geometry, others: Sequence[Geometry], gap: float) -> bool:
    return bool(others) and bool(shapely.dwithin(area, others, gap).any())


def _zone(end: End, em: float) -> Geometry:
    ray = LineString([end.point, moved(end.point, end.direction, AHEAD * em)])
    return shapely.Point(end.point).buffer(NEAR * em, 4).union(ray.buffer(MEMBER_GAP * em, 1))


def _is_bent(place: Place) -> bool:
    return place.area.area < CONVEX * place.area.convex_hull.area


def _may_be_arrow(place: Place) -> bool:
    if place.kind == "text":
        return any("ARROW" in character_name(char, "") for char in spell(place.texts))
    return place.kind in ("shape", "picture") or _is_bent(place)


def _doubled(links: Sequence[Link], em: float) -> list[Link]:
    """Arrows that run side by side between the same two places may be listed as one edge."""
    pairs = defaultdict(list)
    for link in links:
        pairs[link.source, link.target].append(link)
    return [
        first
        for first, *rest in pairs.values()
        if any(first.course.hausdorff_distance(other.course) > TOUCH * em for other in rest)
    ]


def _brushes(link: Link, place: Place, em: float) -> bool:
    """Whether an edge between other places touches this one, or ends beside it."""
    if place in (link.source, link.target) or place.area.distance(link.course) > MEMBER_GAP * em:
        return False
    return place.area.intersects(link.course) or place.area.distance(link.course.boundary) <= MEMBER_GAP * em
