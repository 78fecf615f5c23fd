"""Shapes that are part of a line of type: a letter that its font lacked, an underscore, a fraction's bar, a root sign.

Without them the line would pass for whole. Lengths are in ems of the glyph beside the shape.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from math import dist

import numpy as np
from msgspec.structs import replace

from extractors.page import boxes
from extractors.page.model import UNKNOWN, Glyph, Shape
from extractors.page.outlined.blobs import Blob
from extractors.page.outlined.lines import rotation
from extractors.page.outlined.recover import Recovered
from storage.records.geometry import Box

OUTLINE_FONT = -2
"""The font number of letters that are drawn as shapes."""
NEIGHBOURS = 80
"""Glyphs before and after a shape in paint order, among which its line is sought."""
MAX_LETTERS = 300
"""Shapes that are tried as letters."""
GAP = 0.5
"""From a letter to its neighbour, with a space between."""
LETTER_HEIGHT = (0.3, 1.15)
LETTER_FOOT = (-0.06, 0.3)
"""Below the baseline: a letter stands on it or hangs from it, and a marker does so only by chance."""
RULE_THICKNESS = 0.09
UNDERSCORE_WIDTH = (0.25, 0.65)
UNDERSCORE_DEPTH = (-0.06, 0.2)
TOUCHING = 0.15
FRACTION_WIDTH = 6.0
NUMERATOR = (0.1, 0.75)
DENOMINATOR = (0.5, 1.25)
"""From a fraction's bar up, and down, to a baseline."""
ROOT_HEIGHT = (0.5, 1.5)
"""From the baseline up to the bar of a root sign."""
JOINED = 0.05
"""Points between the end of one stroke and the start of the next."""

_Near = list[tuple[Glyph, Box]]


class _Type:
    """The page's glyphs, by paint order."""

    def __init__(self, glyphs: Sequence[Glyph], shapes: Sequence[Shape]) -> None:
        self._glyphs = sorted((g for g in glyphs if g.char not in " ●"), key=lambda glyph: glyph.order)
        self._orders = [glyph.order for glyph in self._glyphs]
        self._others = [shape.order for shape in shapes]

    def around(self, shape: Shape, color: str) -> _Near:
        """The glyphs near it that were painted with it, each with the shape's box as measured from its origin."""
        first, last = bisect_left(self._others, shape.order), bisect_right(self._others, shape.order)
        low = bisect_left(self._orders, self._others[first - 1]) if first else 0
        high = (
            bisect_right(self._orders, self._others[last]) if last < len(self._others) else len(self._orders)
        )
        at = bisect_left(self._orders, shape.order)
        return [
            (glyph, _seen_from(glyph, shape))
            for glyph in self._glyphs[max(low, at - NEIGHBOURS) : min(high, at + NEIGHBOURS)]
            if glyph.color == color and boxes.holds(shape.box, glyph.origin, 2 * glyph.size)
        ]


def _seen_from(glyph: Glyph, shape: Shape) -> Box:
    return boxes.around(
        ((np.array(shape.points) - glyph.origin) @ rotation(glyph.angle) / glyph.size).tolist()
    )


def _gap(glyph: Glyph, box: Box) -> float:
    return max(box[0] - glyph.advance / glyph.size, -box[2])


def _in_place_of(box: Box, char: str, beside: Glyph, number: int | None = None) -> Glyph:
    x, y = (np.array([box[0] * beside.size, 0]) @ rotation(beside.angle).T + beside.origin).tolist()
    advance, key = boxes.extent(box, 0) * beside.size, None if number is None else (OUTLINE_FONT, number)
    return Glyph(
        beside.order,
        char,
        (x, y),
        beside.angle,
        beside.size,
        advance,
        beside.color,
        beside.clip,
        beside.block,
        key,
    )


def with_inline_shapes(glyphs: Sequence[Glyph], shapes: Sequence[Shape], blobs: Sequence[Blob]) -> Recovered:
    """All glyphs, and the shapes that became glyphs. `shapes` are in paint order."""
    free = set(shapes)
    letters = [blob for blob in blobs if blob.form == "letter" and blob.shapes[0] in free][:MAX_LETTERS]
    lettered = {shape for blob in letters for shape in blob.shapes}
    page = _Type(glyphs, [shape for shape in shapes if shape not in lettered])
    added: list[Glyph] = []
    used: set[Shape] = set()
    stacked: set[Glyph] = set()
    for number, blob in enumerate(letters):
        if beside := [pair for pair in page.around(blob.shapes[0], blob.color) if _is_letter(*pair)]:
            glyph, box = max(beside, key=lambda pair: pair[0].size)
            added.append(_in_place_of(box, UNKNOWN, glyph, number))
            used.update(blob.shapes)
    for shape in shapes:
        paint = shape.stroke.paint if shape.stroke else shape.fill
        if paint and (shape.rectangular or len(shape.points) == 2):
            flat = [(g, box) for g, box in page.around(shape, paint.color) if _is_flat(box)]
            if underscore := _underscore(flat):
                added.append(underscore)
                used.add(shape)
            elif parts := _fraction(flat):
                stacked.update(parts)
                used.add(shape)
    for strokes in zip(shapes, shapes[1:], shapes[2:], strict=False):
        if root := _root_sign(strokes, page):
            added.append(root)
            used.update(strokes)
    # A line of text has no way to spell a fraction.
    kept = (replace(g, char=UNKNOWN, id=None) if stacked and g in stacked else g for g in glyphs)
    return Recovered((*kept, *added), frozenset(used))


def missed_letters(outlined: Sequence[Glyph], shapes: Sequence[Shape], blobs: Sequence[Blob]) -> list[Glyph]:
    """An unknown glyph for each of the `shapes` that stands like a letter in a line of outlined text."""
    if not outlined:
        return []
    markers = {shape for blob in blobs if blob.form == "dot" for shape in blob.shapes}
    odd = [s for s in shapes if s.fill and not s.rectangular and len(s.points) > 4 and s not in markers]
    page = _Type(outlined, sorted(set(shapes) - set(odd), key=lambda shape: shape.order))
    found = []
    for shape in odd[:MAX_LETTERS]:
        near = page.around(shape, shape.fill.color if shape.fill else "")
        if beside := next((pair for pair in near if _is_letter(*pair)), None):
            found.append(_in_place_of(beside[1], UNKNOWN, beside[0]))
    return found


def _is_letter(glyph: Glyph, box: Box) -> bool:
    return (
        -TOUCHING <= _gap(glyph, box) <= GAP
        and LETTER_HEIGHT[0] <= boxes.extent(box, 1) <= LETTER_HEIGHT[1]
        and boxes.extent(box, 0) <= LETTER_HEIGHT[1]
        and LETTER_FOOT[0] <= box[3] <= LETTER_FOOT[1]
    )


def _is_flat(box: Box) -> bool:
    return boxes.extent(box, 1) <= RULE_THICKNESS < boxes.extent(box, 0) <= FRACTION_WIDTH


def _underscore(near: _Near) -> Glyph | None:
    beside = [
        (glyph, box)
        for glyph, box in near
        if abs(_gap(glyph, box)) <= TOUCHING
        and UNDERSCORE_DEPTH[0] <= box[3] <= UNDERSCORE_DEPTH[1]
        and UNDERSCORE_WIDTH[0] <= boxes.extent(box, 0) <= UNDERSCORE_WIDTH[1]
    ]
    between = len({box[0] > 0 for _, box in beside}) == 2
    return _in_place_of(beside[0][1], "_", beside[0][0]) if between else None


def _fraction(near: _Near) -> list[Glyph]:
    """The glyphs over and under a bar. It is as long as the longer part, which a rule in a table is not."""
    spanned = [(glyph, box) for glyph, box in near if box[0] < glyph.advance / glyph.size / 2 < box[2]]
    above = [(glyph, box) for glyph, box in spanned if NUMERATOR[0] <= box[1] <= NUMERATOR[1]]
    below = [(glyph, box) for glyph, box in spanned if DENOMINATOR[0] <= -box[1] <= DENOMINATOR[1]]
    if not above or not below:
        return []
    start = min(-box[0] for _, box in above + below)
    end = min(box[2] - glyph.advance / glyph.size for glyph, box in above + below)
    return [glyph for glyph, _ in above + below] if max(abs(start), abs(end)) <= 2 * TOUCHING else []


def _root_sign(strokes: Sequence[Shape], page: _Type) -> Glyph | None:
    """ROOT draws one after what stands under it, with a stroke down, a stroke up and a bar."""
    down, up, bar = strokes
    if not (down.stroke and len(down.points) == len(up.points) == len(bar.points) == 2):
        return None
    if any(dist(a.points[1], b.points[0]) > JOINED for a, b in pairwise(strokes)):
        return None
    under = [
        glyph
        for glyph, _ in page.around(down, down.stroke.paint.color)
        if _is_flat(box := _seen_from(glyph, bar))
        and box[0] < glyph.advance / glyph.size / 2 < box[2]
        and ROOT_HEIGHT[0] <= -box[1] <= ROOT_HEIGHT[1]
    ]
    if not under:
        return None
    first = under[0]
    box = boxes.union(_seen_from(first, stroke) for stroke in (down, up))
    if not (-GAP <= box[0] < box[2] <= TOUCHING and LETTER_FOOT[0] <= box[3] <= GAP):
        return None
    # A line of text has no way to show how far the root of a sum reaches.
    return _in_place_of(box, "√" if all(glyph.char.isalnum() for glyph in under) else UNKNOWN, first)
