"""Recognises a grid of facets by the strips that carry their names."""

from collections.abc import Sequence
from itertools import islice

from extractors.charts.frames import MAX_FRAMES, MIN_SIDE, Evidence, Frame
from extractors.charts.sides import Side
from extractors.page import Page, Text, boxes
from storage.records.geometry import Box

TOUCHING = 1.2
"""Points by which a strip may miss its panel's edge or ends, and by which facets may differ in size."""
STRIP_SHARE = 0.5
"""Of its panel's height, or width, at most."""


def same_size(a: Box, b: Box) -> bool:
    return all(abs(boxes.extent(a, d) - boxes.extent(b, d)) <= TOUCHING for d in (0, 1))


def find_strips(page: Page, frames: Sequence[Frame]) -> set[Box]:
    """The boxes along the top or right of another frame that hold a name in their middle."""
    drawn = [frame.box for frame in frames if frame.evidence >= Evidence.CLIP]
    wide = (s.box for s in page.shapes if s.rectangular and boxes.longest_side(s.box) >= 2 * MIN_SIDE)
    return {
        box
        for box in islice(wide, MAX_FRAMES)
        for side in (Side.TOP, Side.RIGHT)
        if any(_is_along(box, side, other) for other in drawn) and _is_named(box, side, page.texts)
    }


def _is_along(box: Box, side: Side, panel: Box) -> bool:
    return (
        boxes.same_span(box, panel, side.along, TOUCHING)
        and abs(side.near(panel, box)) <= TOUCHING
        and boxes.extent(box, side.across) <= STRIP_SHARE * boxes.extent(panel, side.across)
    )


def _is_named(box: Box, side: Side, texts: Sequence[Text]) -> bool:
    inside = [text.box for text in texts if boxes.contains(box, text.box, TOUCHING)]
    return bool(inside) and all(abs(side.middle(text) - side.middle(box)) <= 2 * TOUCHING for text in inside)


def are_facets(panels: Sequence[Box], strips: set[Box]) -> bool:
    named = sum(any(_is_along(s, side, p) for s in strips for side in (Side.TOP, Side.RIGHT)) for p in panels)
    return named > 1 and all(same_size(panel, panels[0]) for panel in panels)
