"""Finds what a connector can end at: boxes, groups, pictures, unnamed shapes and bare text."""

import re
from collections.abc import Sequence
from typing import Literal

import shapely
from msgspec import Struct
from shapely import Polygon

from extractors.flowcharts.ink import Outline
from extractors.flowcharts.plane import clusters
from extractors.flowcharts.wires import Wire, Wiring
from extractors.flowcharts.wording import Block, area_of, blocks_of, is_one_size, is_spellable, spell
from extractors.page import Point, Text, boxes

Kind = Literal["box", "group", "shape", "picture", "text"]

SAME_BOX = 0.55
"""Outlines that share this much of the larger one and hold the same text are one box: a shadow, a double line."""
INSIDE = 0.9
"""The share of an outline that lies within the one that holds it."""
TEXT_INSIDE = 0.5
"""The share of a text that lies within its box. Some overflow it."""
SMALLEST = 0.7
"""Ems. A smaller shape is a dot or a letter, and no node."""
FLUSH = 0.2
"""Ems between the sides of two compartments of one box."""
CLUTTER = 0.3
"""Ems. An unnamed shape that is nearer to another is a part of a drawing."""
LETTER_SIZE, LETTER_GAP = 1.4, 0.7
"""Ems. Filled ink that is this small and this near to a text may be more of it."""
ARTWORK = 6
"""A box that holds more shapes than this, and several texts, is a frame around a drawing."""
ICON = 3
"""More shapes than this among several texts in a box are a drawing, and no icon."""
SCATTERED = 2.0
"""Ems between two texts in a box that do not read on from each other."""
BADGE_SIZE = 2.5
"""Ems. A larger box that overlaps another is a node of its own."""
CROPPED = 1.0
"""Ems. A box that reaches farther beyond the page is cut off, and not just trimmed."""
OFF_CENTRE = 0.2
"""Widths of a picture between its middle and a text on it that is its name, and no note on a part of it."""
HOLLOW = 0.6
"""An outline that fills less of its hull is a drawing, or a box that has grown together with its arrows."""

_DOTS_AT_AN_END = re.compile(r"^(?:[.·] ?){3}|^[…⋯]|(?:[.·] ?){3}$|[…⋯]$")


class Place(Struct, eq=False):
    kind: Kind
    area: Polygon
    order: int
    texts: list[Text]
    stroked: bool = False
    opaque: bool = False
    legible: bool = True
    """False if a part of its text could not be read, or the text is no name."""
    cell: bool = False
    """It abuts another box, as in a table."""
    drawn: bool = True
    """False if it is made of pixels alone."""


class Places(Struct, frozen=True):
    places: list[Place]
    dots: list[Polygon]
    """Outlines too small for a node, outside all nodes: junctions, line caps, stray marks."""
    clutter: list[Polygon]
    """Larger ones that are no node by themselves."""


def _visible(texts: Sequence[Text], outlines: Sequence[Outline]) -> list[Text]:
    covers = [outline for outline in outlines if outline.opaque]
    tree = shapely.STRtree([cover.area for cover in covers])
    return [
        text
        for text in texts
        if all(covers[index].order <= text.order for index in tree.query(area_of(text), "within"))
    ]


def _merged(outlines: Sequence[Outline], texts: Sequence[Text]) -> list[Place]:
    """One place for each box, however many outlines draw it, with all the text within it. Smallest first."""
    areas = [outline.area for outline in outlines]
    words = [area_of(text) for text in texts]
    held: list[set[int]] = [set() for _ in areas]
    tree = shapely.STRtree(areas)
    for index, word in enumerate(words):
        for found in tree.query(word.centroid, "within"):
            if areas[found].intersection(word).area >= TEXT_INSIDE * word.area:
                held[found].add(index)
    links, sizes = [], [area.area for area in areas]
    for a, b in tree.query(tree.geometries).T.tolist() if areas else ():
        small, large = sorted((sizes[a], sizes[b]))
        under = outlines[a].order <= outlines[b].order and outlines[b].opaque and held[a] < held[b]
        alike = small >= SAME_BOX * large and ((a < b and held[a] == held[b]) or under)
        if alike and areas[a].intersection(areas[b]).area >= SAME_BOX * large:
            links.append((a, b))
    places = []
    for found in clusters(len(areas), links):
        parts = [outlines[index] for index in found]
        drawn = [part for part in parts if not part.picture]
        inner = [texts[index] for index in sorted(set().union(*(held[index] for index in found)))]
        kind: Kind = "box" if inner else "shape" if drawn else "picture"
        area = _union([part.area for part in drawn or parts])
        stroked, opaque = any(part.stroked for part in parts), any(part.opaque for part in parts)
        order = max(part.order for part in parts)
        places.append(Place(kind, area, order, inner, stroked, opaque, drawn=bool(drawn)))
    return sorted(places, key=lambda place: place.area.area)


def _union(areas: Sequence[Polygon]) -> Polygon:
    whole = areas[0] if len(areas) == 1 else shapely.union_all(areas)
    outer = whole if isinstance(whole, Polygon) else whole.convex_hull
    assert isinstance(outer, Polygon)
    return Polygon(outer.exterior)


def holds(outer: Place, inner: Place) -> bool:
    return (
        outer.area.area > inner.area.area
        and boxes.meets(outer.area.bounds, inner.area.bounds)
        and outer.area.intersection(inner.area).area >= INSIDE * inner.area.area
    )


def _stacked(named: list[Place], wires: Sequence[Wire], em: float) -> list[Place]:
    """Joins the compartments of a box, unless a connector picks one of them out from the side.

    They also stay apart if each has a namesake that stands alone, since their joint name would fit those too.
    """
    slack, spans = FLUSH * em, [place.area.bounds for place in named]
    square = [place.area.area >= INSIDE * boxes.area(span) for place, span in zip(named, spans, strict=True)]
    links = [
        (i, j)
        for i, a in enumerate(spans)
        for j, b in enumerate(spans[:i])
        if boxes.same_span(a, b, 0, slack) and boxes.meets(a, b, slack / 2) and square[i] and square[j]
    ]
    stacks = list(clusters(len(named), links))
    alone = {spell(named[index].texts) for found in stacks if len(found) == 1 for index in found}
    places = []
    for found in stacks:
        parts, span = [named[index] for index in found], boxes.union(spans[index] for index in found)
        sides = (span[0] - em, span[1] + slack, span[2] + em, span[3] - slack)
        if all(spell(part.texts) in alone for part in parts) or any(
            boxes.holds(sides, end.point) and abs(end.direction[0]) > abs(end.direction[1])
            for wire in wires
            if not boxes.contains(span, wire.course.bounds, slack)
            for end in wire.ends
        ):
            places += parts
            continue
        texts = list(dict.fromkeys(text for part in parts for text in part.texts))
        order = max(part.order for part in parts)
        places.append(Place("box", shapely.box(*span), order, texts, parts[0].stroked, parts[0].opaque))
    return sorted(places, key=lambda place: place.area.area)


def _is_frame(place: Place, others: Sequence[Place], wires: Sequence[Wire]) -> bool:
    inner = [other for other in others if holds(place, other)]
    if any(other.texts and (other.stroked or len(other.texts) < len(place.texts)) for other in inner):
        return True
    if len(place.texts) < 2 or len(blocks_of(place.texts)) < 2:
        return False
    arrows = (wire for wire in wires if any(end.pointed for end in wire.ends))
    return len(inner) > ARTWORK or any(place.area.contains(wire.course) for wire in arrows)


def find_places(wiring: Wiring, texts: Sequence[Text], size: Point, em: float) -> Places:
    texts = _visible(texts, wiring.outlines)
    merged = _merged(wiring.outlines, texts)
    named = _stacked([place for place in merged if place.texts], wiring.wires, em)
    unnamed = [place for place in merged if not place.texts]
    taken: set[Text] = set()
    for place in [place for place in named if _is_frame(place, named + unnamed, wiring.wires)]:
        place.kind = "group"
    # Where boxes overlap, a text belongs to the one that was painted last before it.
    for place in sorted(named, key=lambda place: -place.order):
        place.texts = [text for text in place.texts if text not in taken and place.kind == "box"]
        taken.update(place.texts)
    named = [place for place in named if place.texts or place.kind == "group"]
    # The labels of neighbouring arrows can stand like the lines of one text.
    arrows = sorted(wire.order for wire in wiring.wires if any(end.pointed for end in wire.ends))
    free = [_bare(block) for block in blocks_of([text for text in texts if text not in taken], arrows)]
    solid = [place for place in named if place.kind == "box"]
    badges = [place for place in solid if _is_badge(place, solid, em)]
    plain = [place for place in solid if place not in badges]
    tree = shapely.STRtree([place.area for place in plain])
    for place in plain:
        place.cell = len(tree.query(place.area, "dwithin", FLUSH * em / 2)) > 1
    _mark_illegible(plain + free, unnamed, wiring.wires, em)
    for place in badges:
        place.legible = False
    dots, clutter, shapes = _sort_unnamed(unnamed, solid, em)
    for place in solid + shapes:
        # The page's edge may have cut off some of its words.
        place.legible &= boxes.contains((0, 0, *size), place.area.bounds, CROPPED * em)
    return Places(named + shapes + free, dots, clutter)


def _is_badge(box: Place, others: Sequence[Place], em: float) -> bool:
    """A step's number on the rim of a box. An arrow that ends at it may mean that box."""
    return boxes.longest_side(box.area.bounds) <= BADGE_SIZE * em and any(
        other.area.area > 2 * box.area.area
        and other.area.intersection(box.area).area > (1 - INSIDE) * box.area.area
        for other in others
    )


def _bare(block: Block) -> Place:
    return Place("text", block.area, block.order, list(block.texts))


def _mark_illegible(
    worded: Sequence[Place], unnamed: Sequence[Place], wires: Sequence[Wire], em: float
) -> None:
    """Letters left as outlines, fraction bars and drawn underscores are parts of a text that it does not spell."""
    letters = [
        place.area
        for place in unnamed
        if not place.stroked and boxes.longest_side(place.area.bounds) <= LETTER_SIZE * em
    ]
    tree = shapely.STRtree(letters)
    rules = [wire.course.bounds for wire in wires if not any(end.pointed for end in wire.ends)]
    rules = [rule for rule in rules if boxes.extent(rule, 1) <= FLUSH * em]
    outlined = [place for place in (*worded, *unnamed) if place.kind != "text"]
    for place in worded:
        span = boxes.union(text.box for text in place.texts)
        near = tree.query(shapely.box(*span), "dwithin", LETTER_GAP * em)
        place.legible = not (
            not is_spellable(place.texts)
            or any(_has_outer_dots(text, outlined) for text in place.texts)
            or (
                not is_one_size(place.texts)
                if place.kind == "text"
                else _is_drawing(place, unnamed, wires, em)
            )
            or (place.area.area < INSIDE * place.area.convex_hull.area and len(blocks_of(place.texts)) > 1)
            or any(place.kind == "text" or place.area.intersects(letters[index]) for index in near)
            or any(boxes.contains(span, rule, FLUSH * em) and not _divides(rule, place, em) for rule in rules)
        )


def _has_outer_dots(text: Text, outlined: Sequence[Place]) -> bool:
    """Dots that stand for more boxes may be set in one run with the text of the box beside them."""
    if not _DOTS_AT_AN_END.search(text.text) or not (area := area_of(text)).area:
        return False
    return any(1 - INSIDE < place.area.intersection(area).area / area.area < INSIDE for place in outlined)


def _is_drawing(box: Place, unnamed: Sequence[Place], wires: Sequence[Wire], em: float) -> bool:
    """Texts that lie scattered in a box, or have lines between them, label a drawing and make no phrase."""
    if box.area.area < HOLLOW * box.area.convex_hull.area:
        return True
    span = shapely.box(*boxes.union(text.box for text in box.texts))
    if not box.drawn and abs(span.centroid.x - box.area.centroid.x) > OFF_CENTRE * boxes.extent(
        box.area.bounds, 0
    ):
        return True
    if len(box.texts) < 2:
        return False
    blocks = [block.area for block in blocks_of(box.texts)]
    if len(blocks) > 1 and sum(holds(box, shape) for shape in unnamed) > ICON:
        return True
    if len(clusters(len(blocks), _near_pairs(blocks, SCATTERED * em))) > 1:
        return True
    return any(
        span.intersects(wire.course)
        and box.area.contains(wire.course)
        and not _divides(wire.course.bounds, box, em)
        for wire in wires
    )


def _near_pairs(areas: Sequence[Polygon], gap: float) -> list[tuple[int, int]]:
    return [(a, b) for a, b in shapely.STRtree(areas).query(areas, "dwithin", gap).T.tolist()]


def _divides(rule: tuple[float, float, float, float], place: Place, em: float) -> bool:
    span = place.area.bounds
    square = place.kind == "box" and place.area.area >= INSIDE * boxes.area(span)
    return square and boxes.same_span(rule, span, 0, FLUSH * em / 2)


def _sort_unnamed(
    unnamed: Sequence[Place], solid: Sequence[Place], em: float
) -> tuple[list[Polygon], list[Polygon], list[Place]]:
    """Dots, clutter and the shapes that stand alone. What lies within a node is a part of it."""
    everything = [*unnamed, *solid]
    tree = shapely.STRtree([place.area for place in everything])
    dots, clutter, shapes = [], [], []
    for place in unnamed:
        near = [everything[index] for index in tree.query(place.area, "dwithin", CLUTTER * em)]
        near = [other for other in near if other is not place]
        if any(holds(other, place) for other in near):
            continue
        if boxes.longest_side(place.area.bounds) < SMALLEST * em:
            dots.append(place.area)
        elif (
            all(holds(place, other) for other in near)
            and place.area.area >= SAME_BOX * place.area.convex_hull.area
        ):
            shapes.append(place)
        else:
            clutter.append(place.area)
    return dots, clutter, shapes
