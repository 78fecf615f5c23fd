"""Puts a page's places and links together as a graph, and says how far it can be trusted."""

from collections.abc import Sequence
from statistics import median

import numpy as np
import shapely
from msgspec.structs import replace
from shapely.errors import ShapelyError

from extractors.flowcharts.completeness import complete_nodes
from extractors.flowcharts.ink import sort_ink
from extractors.flowcharts.landings import TOUCH
from extractors.flowcharts.likeness import is_diagram, is_fragment, is_named
from extractors.flowcharts.links import Link, Links, follow
from extractors.flowcharts.naming import Names, name
from extractors.flowcharts.places import Place, Places, find_places, holds
from extractors.flowcharts.sight import without_shadows
from extractors.flowcharts.wires import wire_up
from extractors.flowcharts.wording import is_filler, spell
from extractors.page import Page, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box
from storage.records.reading import Edge, Graph, Group, Node, Reading, Status

MAX_SHAPES, MAX_POINTS, MAX_TEXTS, MAX_OVERLAPS = 1500, 20_000, 600, 15_000
"""A page with more is no diagram that a person would follow. Overlaps are pairs of shapes whose bounds meet."""
SNUG = 0.7
"""Ems by which a highlight is taller than its text at most."""
FLAT = 0.01
"""The area within a loop over the square of its length. Below this it runs back along itself."""
DECIMALS = 2

REASONS = {
    "no_text": "The graphic has no text to name its boxes.",
    "too_crowded": "The graphic has too many shapes or texts to be followed as a flowchart.",
    "bad_geometry": "The geometry could not be measured.",
    "no_edges": "No connector clearly joins two nodes.",
    "not_a_diagram": "The picture looks like a table, a sketch or notes on something else, or its nodes have no names.",
    "mostly_unexplained": "The edges that are certain leave most of the picture unexplained.",
    "unread_text": "The text of a node could not be read, so it is left out with its edges.",
    "loose_connector": "A line or arrow does not clearly join two nodes.",
    "unplaced_label": "A text beside an edge or on a patch of colour could not be given to one edge.",
    "unexplained_shape": "The graphic shows a shape or picture that is no part of the graph.",
}


def read_flowchart(page: Page) -> Reading:
    """Only edges that are certain are given. The status is `read` if nothing else is on the page."""
    if not page.texts:
        return _reading("abstained", "no_text", page)
    if len(page.shapes) > MAX_SHAPES or len(page.texts) > MAX_TEXTS:
        return _reading("abstained", "too_crowded", page)
    em = median(text.size for text in page.texts)
    try:
        page = without_shadows(page, em)
        return _reading("abstained", "too_crowded", page) if _is_crowded(page) else _read(page, em)
    except (ArithmeticError, ValueError, ShapelyError):
        return _reading("abstained", "bad_geometry", page)


def _is_crowded(page: Page) -> bool:
    shapes = page.shapes
    if len(shapes) + len(page.pictures) > MAX_SHAPES:
        return True
    if sum(len(shape.points) for shape in shapes) > MAX_POINTS:
        return True
    bounds = np.array(
        [*(shape.box for shape in shapes), *(picture.box for picture in page.pictures)]
    ).reshape(-1, 4)
    before = (bounds[:, None, 0] <= bounds[:, 2]) & (bounds[:, None, 1] <= bounds[:, 3])
    return int(np.triu(before & before.T, 1).sum()) > MAX_OVERLAPS


def _read(page: Page, em: float) -> Reading:
    ink = sort_ink(page, em)
    wiring = wire_up(ink)
    found = find_places(wiring, ink.texts, page.size, em)
    followed = follow(wiring.wires, found, em)
    if not followed.links:
        return _reading("abstained", "no_edges", page)
    linked = {place for link in followed.links for place in (link.source, link.target)}
    texts = [
        place for place in found.places if place not in linked and _is_wording(place, followed.links, em)
    ]
    nodes = [p for p in found.places if p in linked or (p.kind in ("box", "group") and p not in texts)]
    names = name(texts, nodes, followed, em)
    links = [link for link in followed.links if _is_sure(link, followed, names)]
    if not is_diagram(links, nodes, names, followed, len(page.texts)):
        return _reading("abstained", "not_a_diagram" if links else "unread_text", page)
    reason = _shortfall(found, followed, links, nodes, names)
    if reason:
        named = [link for link in links if _is_named(link, names)]
        links = [link for link in named if reason == "unplaced_label" or _is_plain_to_see(link)]
        if not links or is_fragment(named, nodes, followed, found):
            return _reading("abstained", "mostly_unexplained", page)
        nodes = _sure_nodes(nodes, links, names)
    whole = complete_nodes(links, followed, found, em)
    links = [link for link in links if not _is_copy(link, names, em)]
    graph = _graph(nodes, links, names, whole, complete=reason is None)
    graph = graph if reason else replace(graph, notes=_notes(page, nodes))
    return _reading("partial" if reason else "read", reason, page, graph)


def _notes(page: Page, nodes: Sequence[Place]) -> tuple[str, ...] | None:
    if page.pictures or any(UNKNOWN in text.text for text in page.texts):
        return None
    placed = {text for node in nodes for text in node.texts}
    return tuple(text.text for text in page.texts if text not in placed)


def _reading(status: Status, reason: str | None, page: Page, graph: Graph | None = None) -> Reading:
    return Reading(status, reason, graph=graph, detail=reason and REASONS[reason], size=page.size)


def _is_sure(link: Link, followed: Links, names: Names) -> bool:
    ends = link.source, link.target
    if not all(end.legible for end in ends):
        return False
    # An arrow from bare text may only give a frame its name.
    if link.source.kind == "text" and link.target.kind == "group" and not is_named(link.target, names):
        return False
    # A loop with no width is a short arrow whose head was taken the wrong way round.
    if link.source is link.target and link.course.convex_hull.area < FLAT * link.course.length**2:
        return False
    # Among loose lines, a plain one may be a part of a drawing, or an arrow whose head was missed.
    return link.directed or not followed.loose


def _is_copy(link: Link, names: Names, em: float) -> bool:
    """Of an arrow that is drawn twice, only one gets the label."""
    return link not in names.labels and any(
        (other.source, other.target) == (link.source, link.target)
        and other.course.hausdorff_distance(link.course) <= TOUCH * em
        for other in names.labels
    )


def _is_named(link: Link, names: Names) -> bool:
    """Among things that are not understood, a nameless shape may be a part of one, and a frame a box in disguise."""
    ends = link.source, link.target
    return all(is_named(end, names) and not is_filler(names.captions.get(end, end).texts) for end in ends)


def _is_plain_to_see(link: Link) -> bool:
    """In a picture with more in it, bare text at an arrow's end is as often a note or a label as a node."""
    return "text" not in (link.source.kind, link.target.kind)


def _sure_nodes(nodes: Sequence[Place], links: Sequence[Link], names: Names) -> list[Place]:
    """A box that no sure edge reaches may be a label or a key. It stays if it shows that a name is not unique."""
    ends = {place for link in links for place in (link.source, link.target)}
    met = {spell(names.captions.get(end, end).texts) for end in ends}
    kept = [
        node
        for node in nodes
        if node in ends or (node.legible and spell(names.captions.get(node, node).texts) in met)
    ]
    return [
        node
        for node in nodes
        if node in kept or (node.kind == "group" and any(holds(node, one) for one in kept))
    ]


def _is_wording(place: Place, links: Sequence[Link], em: float) -> bool:
    """Bare or highlighted text, or a label on a patch of colour that an edge runs through."""
    if place.kind != "box" or place.stroked:
        return place.kind == "text"
    words = boxes.union(text.box for text in place.texts)
    snug = boxes.extent(place.area.bounds, 1) - boxes.extent(words, 1) <= SNUG * em
    return snug or any(place.area.intersects(link.course) for link in links)


def _shortfall(
    found: Places, followed: Links, sure: Sequence[Link], nodes: Sequence[Place], names: Names
) -> str | None:
    if not all(node.legible for node in nodes):
        return "unread_text"
    if followed.loose or len(sure) < len(followed.links):
        return "loose_connector"
    unused = [place for place in found.places if place.kind in ("shape", "picture") and place not in nodes]
    if unused or found.clutter or len(followed.dots) < len(found.dots):
        return "unexplained_shape"
    return "unplaced_label" if names.strays else None


def _bounds(place: Place) -> Box:
    left, top, right, bottom = (round(side, DECIMALS) for side in place.area.bounds)
    return left, top, right, bottom


def _graph(
    places: Sequence[Place], links: Sequence[Link], names: Names, whole: set[Place], *, complete: bool
) -> Graph:
    places = sorted(places, key=lambda place: _bounds(place)[1::-1])
    frames = [place for place in places if place.kind == "group"]
    plain = [place for place in places if place.kind != "group"]
    ids = {
        place: f"{letter}{n}"
        for letter, part in (("n", plain), ("g", frames))
        for n, place in enumerate(part, 1)
    }

    def group_of(place: Place) -> str | None:
        around = [frame for frame in frames if holds(frame, place)]
        return ids[min(around, key=lambda frame: frame.area.area)] if around else None

    def words(place: Place) -> str:
        return spell(names.captions.get(place, place).texts)

    edges: dict[tuple[str, str, str | None, bool], Edge] = {}
    for link in links:
        label = words(names.labels[link]) if link in names.labels else None
        path = tuple((x, y) for x, y in shapely.get_coordinates(link.course).round(DECIMALS).tolist())
        key = ids[link.source], ids[link.target], label, link.directed
        edges.setdefault(key, Edge(*key, path))
    return Graph(
        tuple(
            Node(ids[place], words(place), _bounds(place), group_of(place), place in whole) for place in plain
        ),
        tuple(edges.values()),
        tuple(Group(ids[frame], words(frame) or None, _bounds(frame), group_of(frame)) for frame in frames),
        complete,
    )
