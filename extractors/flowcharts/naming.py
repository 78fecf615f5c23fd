"""Gives the text outside the boxes to what it names: an edge, a picture or shape, or a group."""

from collections.abc import Sequence

from msgspec import Struct

from extractors.flowcharts.links import Link, Links
from extractors.flowcharts.places import Place, holds
from extractors.flowcharts.wording import is_filler
from extractors.page import boxes

LABEL_GAP = 0.9
"""Ems between a label and its edge."""
PAINTED_GAP = 1.6
"""Ems between an edge and a label that was painted straight after it. A text this near must name something."""
STRAY_GAP = 3.0
"""Ems. So must a text this near that was painted after the edge, or the graph is incomplete."""
LABEL_LAG = 8
"""Painting operations from an edge, over its heads, to its label."""
CLEARER, MARGIN = 1.6, 0.25
"""A text names the nearest thing if the next is this many times as far, and this many ems more."""
CAPTION_GAP = 1.2
"""Ems between a picture or shape and its caption."""
DOT_SIZE = 2.5
"""Ems. A shape this small may have its name on any side; a larger one has it centred above or below."""
CENTRED = 0.8
"""Ems between the middles of a caption and its picture."""
TITLE_GAP = 1.6
"""Ems between a group's title and the top or bottom of its frame."""


class Names(Struct, frozen=True):
    labels: dict[Link, Place]
    captions: dict[Place, Place]
    """For pictures, shapes and groups."""
    strays: list[Place]
    """Texts and lone boxes beside an edge or a nameless node that could not be given to it, and highlighted texts."""


def _clearly(near: float, far: float, em: float) -> bool:
    return far >= CLEARER * near + MARGIN * em


def name(texts: Sequence[Place], nodes: Sequence[Place], followed: Links, em: float) -> Names:
    names, links = Names({}, {}, []), followed.links
    for kind in ("shape", "picture"):
        alike = [node for node in nodes if node.kind == kind]
        captions = {node: text for node in alike if (text := _caption(node, texts, nodes, links, em))}
        # Text beside a few of many shapes heads their row or column.
        if kind == "picture" or 2 * len(captions) > len(alike):
            names.captions.update(captions)
    texts = [text for text in texts if text not in names.captions.values()]
    groups = [node for node in nodes if node.kind == "group"]
    frames = {text: next((group for group in groups if holds(group, text)), None) for text in texts}
    for group in groups:
        heading = [text for text in texts if frames[text] is group and _heads_frame(text, group, em)]
        titles = [text for text in heading if not _may_label(text, links, em)]
        if len(titles) != 1 or titles[0] in followed.met or _names_member(titles[0], group, nodes, em):
            continue
        others = [text for text in texts if text is not titles[0] and not _may_label(text, links, em)]
        rivals = [text for text in others if _rivals(text, titles[0], group, frames[text], em)]
        # It may as well name a bus, or another line that was not followed.
        on_line = any(titles[0].area.distance(wire.course) <= MARGIN * em for wire in followed.loose)
        if titles[0].legible and not (rivals or on_line) and not is_filler(titles[0].texts):
            names.captions[group] = titles[0]
    claims: dict[Link, list[Place]] = {}
    for text in texts:
        frame = frames[text]
        may_title = frame is not None and frame not in names.captions and _heads_frame(text, frame, em)
        if text not in names.captions.values():
            for link in _labelled(text, texts, nodes, followed, em, may_title=may_title):
                claims.setdefault(link, []).append(text)
    names.labels.update(
        {link: found[0] for link, found in claims.items() if len(found) == 1 and found[0].legible}
    )
    given = {*names.labels.values(), *names.captions.values()}
    names.strays.extend(
        text
        for text in texts
        if text not in given and (text.kind == "box" or any(_is_beside(text, link, em) for link in links))
    )
    nameless = [node for node in nodes if node.kind in ("shape", "picture") and node not in names.captions]
    names.strays.extend(
        text
        for text in texts
        if text not in given and any(node.area.distance(text.area) <= CAPTION_GAP * em for node in nameless)
    )
    names.strays.extend(
        node
        for node in nodes
        if node.kind == "box" and not followed.reaches(node)
        if any(node.area.distance(link.course) <= LABEL_GAP * em for link in links)
    )
    return names


def _rivals(text: Place, title: Place, group: Place, frame: Place | None, em: float) -> bool:
    """A text that stands on the frame from outside may be its title, and so may any in it if `title` is at its foot."""
    if frame is group:
        return title.area.centroid.y > group.area.centroid.y or _head_lanes(title, text, group, em)
    above = text.area.bounds[3] <= group.area.bounds[1] + MARGIN * em
    return (
        above
        and text.area.distance(group.area) <= LABEL_GAP * em
        and not (frame and _heads_frame(text, frame, em))
    )


def _head_lanes(first: Place, other: Place, group: Place, em: float) -> bool:
    """Texts that are set flush along the frame's left side each name a part of it."""
    left = first.area.bounds[0]
    return left - group.area.bounds[0] <= TITLE_GAP * em and abs(other.area.bounds[0] - left) <= MARGIN * em


def _is_beside(text: Place, link: Link, em: float) -> bool:
    follows = 0 < text.order - link.order <= LABEL_LAG
    return text.area.distance(link.course) <= (STRAY_GAP if follows else PAINTED_GAP) * em


def _may_label(text: Place, links: Sequence[Link], em: float) -> bool:
    return any(
        link.order < text.order and text.area.distance(link.course) <= LABEL_GAP * em for link in links
    )


def _names_member(text: Place, group: Place, nodes: Sequence[Place], em: float) -> bool:
    aside = abs(text.area.centroid.x - group.area.centroid.x) > MARGIN * em
    return any(
        _is_centred_on(text, node, em) and (aside or group.order < node.order < text.order) for node in nodes
    )


def _heads_frame(text: Place, group: Place, em: float) -> bool:
    inner, outer = text.area.bounds, group.area.bounds
    return min(inner[1] - outer[1], outer[3] - inner[3]) <= TITLE_GAP * em


def _caption(
    node: Place, texts: Sequence[Place], nodes: Sequence[Place], links: Sequence[Link], em: float
) -> Place | None:
    span = node.area.bounds
    small = boxes.longest_side(span) <= DOT_SIZE * em
    found = []
    for text in texts:
        gap = node.area.distance(text.area)
        centred = abs(boxes.centre(text.area.bounds)[0] - boxes.centre(span)[0]) <= CENTRED * em
        if gap > CAPTION_GAP * em or not (small or centred):
            continue
        rivals = [
            other.area.distance(text.area) for other in nodes if other is not node and other.kind != "group"
        ]
        beside = not centred and any(
            node not in (link.source, link.target) and link.course.distance(text.area) < gap for link in links
        )
        if all(_clearly(gap, rival, em) for rival in rivals) and not beside:
            found.append(text)
    return found[0] if len(found) == 1 and found[0].legible else None


def _labelled(
    text: Place,
    texts: Sequence[Place],
    nodes: Sequence[Place],
    followed: Links,
    em: float,
    *,
    may_title: bool,
) -> list[Link]:
    """The edge that the text labels, or the two of a two-headed arrow."""
    links = followed.links
    gaps = {link: text.area.distance(link.course) for link in links}
    least = min(gaps.values())
    if least > PAINTED_GAP * em or text in followed.met:
        return []
    if not all(_clearly(least, text.area.distance(wire.course), em) for wire in followed.loose):
        return []
    # A text that is centred on a node names it, unless an edge that runs through it was painted in between.
    newest = max((node.order for node in nodes if node.order < text.order), default=-1)
    late = any(newest < link.order < text.order and gap <= MARGIN * em for link, gap in gaps.items())
    if any(_is_centred_on(text, node, em) for node in nodes) and not late:
        return []
    near = [link for link, gap in gaps.items() if not _clearly(least, gap, em) or gap <= LABEL_GAP * em]
    # TikZ, Graphviz and draw.io paint a label straight after its edge.
    last = max((link.order for link in links if link.order < text.order), default=None)
    between = last is None or any(last < other.order < text.order for other in (*texts, *nodes))
    painted = [] if between else [link for link in near if link.order == last]
    if painted and _is_one(painted):
        if painted[0].order < max(link.order for link in links):
            return painted
        # Other programs paint all text last, and then the first text follows the last edge by chance.
        if least <= LABEL_GAP * em:
            return [] if _clearly(least, gaps[painted[0]], em) else painted
    if least > LABEL_GAP * em:
        return []
    nearest = min(near, key=gaps.__getitem__)
    if any(_lies_between(text, nearest, link, em) for link in near):
        return []
    near = [link for link in near if not _clearly(least, gaps[link], em)]
    boxed = any(node.kind != "group" and node.area.distance(text.area) < least for node in nodes)
    return near if _is_one(near) and not boxed and not may_title else []


def _lies_between(text: Place, a: Link, b: Link, em: float) -> bool:
    """A long text that starts at one edge may reach the next by chance, so its middle must be clearly nearer."""
    middle = text.area.centroid
    one, other = (link.course.interpolate(link.course.project(middle)) for link in (a, b))
    near, far = middle.distance(one), middle.distance(other)
    return one.distance(other) > max(near, far) and not _clearly(near, far, em)


def _is_centred_on(text: Place, node: Place, em: float) -> bool:
    shift = abs(text.area.centroid.x - node.area.centroid.x)
    return (
        node.kind != "group"
        and shift <= MARGIN * em / 2
        and node.area.distance(text.area) <= CAPTION_GAP * em
    )


def _is_one(links: Sequence[Link]) -> bool:
    return all(link.course.equals(links[0].course) for link in links)
