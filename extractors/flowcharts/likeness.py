"""Tells a diagram from a table, a sketch or an annotated picture that happens to have arrows."""

from collections import Counter
from collections.abc import Sequence

from extractors.flowcharts.links import Link, Links
from extractors.flowcharts.naming import Names
from extractors.flowcharts.places import Place, Places

MIN_PLAIN_EDGES = 3
"""A graph with no arrow between named nodes needs this many edges, and no loose line."""
MIN_SHARE = 0.25
"""Of a diagram's texts, at least this share is in its boxes or names its parts. In an annotated chart it is less."""


def is_named(place: Place, names: Names) -> bool:
    return bool(place.texts) or place in names.captions


def is_diagram(
    links: Sequence[Link], nodes: Sequence[Place], names: Names, followed: Links, texts: int
) -> bool:
    """`texts` is the number of them on the page."""
    plain = [node for node in nodes if node.kind != "group"]
    if _most([node.cell for node in plain]) or _most([not is_named(node, names) for node in plain]):
        return False
    named = [link for link in links if is_named(link.source, names) and is_named(link.target, names)]
    arrows = [link for link in named if link.directed and link.source is not link.target]
    if not arrows:
        return len(named) >= MIN_PLAIN_EDGES and not followed.loose
    pointers = _pointers(arrows)
    apart = len({link.target for link in arrows}) == len(links) > 1
    if (followed.loose and _most(pointers)) or (apart and all(pointers)):
        return False
    boxed = [link for link in arrows if link.source.kind == link.target.kind == "box"]
    used = sum(len(place.texts) for place in {*nodes, *names.labels.values(), *names.captions.values()})
    if len(boxed) >= MIN_PLAIN_EDGES:
        return True
    return used >= MIN_SHARE * texts and (bool(boxed) or len(arrows) > 1 or not followed.loose)


def is_fragment(links: Sequence[Link], nodes: Sequence[Place], followed: Links, found: Places) -> bool:
    """Whether the links of an incomplete graph leave most of the nodes (by area), arrows or shapes unexplained."""
    arrows = {wire for wire in followed.loose if any(end.pointed for end in wire.ends)}
    shapes = [place for place in found.places if place.kind in ("shape", "picture") and place not in nodes]
    areas = {node: node.area.area for node in nodes if node.kind != "group"}
    return (
        2 * sum(area for node, area in areas.items() if not followed.reaches(node)) > sum(areas.values())
        or len(arrows) > len(links)
        or len(shapes) + len(found.clutter) > len(links)
    )


def _most(flags: Sequence[bool]) -> bool:
    return 2 * sum(flags) > len(flags)


def _pointers(arrows: Sequence[Link]) -> list[bool]:
    """For each arrow, whether it only leads from a note to what the note is about."""
    degrees = Counter(place for pair in {(link.source, link.target) for link in arrows} for place in pair)
    return [link.source.kind == "text" and degrees[link.source] == 1 for link in arrows]
