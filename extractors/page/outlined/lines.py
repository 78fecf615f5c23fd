"""Strings blobs into lines. Programs paint a line's glyphs one after another, which also tells its direction."""

from collections.abc import Sequence
from itertools import pairwise
from math import cos, radians, sin

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from extractors.page import boxes
from extractors.page.outlined.blobs import Blob
from storage.records.geometry import Box

UPRIGHT_ANGLES = (0, 90, 270)
SLANTED_ANGLES = (45, 30, 60, 315, 20)
GAP = 1.3
"""Of the line's height. A wider gap ends it."""
BACK = 1.3
"""Of the line's height: how far a dot, an accent or a subscript may lie before the line's end."""
ASIDE = 0.5
"""Of the line's height: how far a dot or an underscore may lie above or below the rest."""
MAX_HEIGHT = 1.75
"""Of the tallest glyph. A line with scripts and descenders stays below this."""
FLATTER = 0.75
"""A slanted reading of the same glyphs must make the line this much lower than an upright one."""
STACKED = 0.55
"""Of the narrower width. Blobs that overlap more along the line are parts of one glyph."""
LETTER_GAP = 0.33
"""Of an o's height, to the next letter of its word."""
MAX_BLOBS = 250


class Unit(Struct, frozen=True, eq=False):
    """The blobs of one glyph."""

    blobs: tuple[Blob, ...]
    box: Box
    """In the line's coordinates: x along it, and y down across it."""


class Line(Struct, frozen=True, eq=False):
    angle: int
    units: tuple[Unit, ...]
    box: Box


def rotation(angle: int) -> NDArray[np.float64]:
    """Takes rows of page points to a line's coordinates."""
    c, s = cos(radians(angle)), sin(radians(angle))
    return np.array([[c, s], [-s, c]])


def _turned(blob: Blob, angle: int) -> Box:
    if angle == 0:
        return blob.box
    points = np.array(blob.points) @ rotation(angle)
    (left, top), (right, bottom) = points.min(axis=0).tolist(), points.max(axis=0).tolist()
    return left, top, right, bottom


def find_lines(blobs: Sequence[Blob]) -> list[Line]:
    """Only lines with a letter in them: rows of markers and dashes have none."""
    letters = [index for index, blob in enumerate(blobs) if blob.form == "letter"]
    lines: list[Line] = []
    slants: set[int] = set()
    free = 0
    for index in letters:
        if index < free:
            continue
        angle, chain = _best_chain(blobs, index, free, slants)
        slants.add(angle)
        lines.append(
            Line(
                angle,
                _units([Unit((blobs[i],), box) for i, box in chain.items()]),
                boxes.union(chain.values()),
            )
        )
        free = max(chain) + 1
    return _with_strays(lines)


def _with_strays(lines: list[Line]) -> list[Line]:
    """A glyph of another font may be painted apart from its line, into a gap that was left for it."""
    strays = [line for line in lines if len(line.units) == 1][:MAX_BLOBS]
    whole, taken = [], set()
    for line in lines:
        height, color = boxes.extent(line.box, 1), line.units[0].blobs[0].color
        if any(b.box[0] - a.box[2] > height / 3 for a, b in pairwise(line.units)):
            for stray in (one for one in strays if one not in taken and one.units[0].blobs[0].color == color):
                blobs = stray.units[0].blobs
                box = boxes.union(_turned(blob, line.angle) for blob in blobs)
                if boxes.contains(line.box, box, height / 4):
                    taken.add(stray)
                    line = Line(
                        line.angle, _units([*line.units, Unit(blobs, box)]), boxes.union((line.box, box))
                    )
        whole.append(line)
    return [line for line in whole if line not in taken]


def _best_chain(blobs: Sequence[Blob], seed: int, free: int, slants: set[int]) -> tuple[int, dict[int, Box]]:
    """`slants` are the angles of earlier lines."""

    def rank(found: tuple[int, dict[int, Box]]) -> tuple[int, float]:
        angle, chain = found
        height = boxes.extent(boxes.union(chain.values()), 1)
        if len(chain) == 1:
            return 1, -angle
        usual = angle in slants or angle in UPRIGHT_ANGLES
        return len(chain), -height / (1 if angle == 0 else FLATTER if usual else FLATTER**2)

    level = 0, _chain(blobs, seed, free, 0)
    if _is_long(level[1]):
        return level
    # A short label must not take the first letters of a level line that happens to start beside it.
    after = max(level[1]) + 1
    if after < len(blobs) and _is_long(_chain(blobs, after, after, 0)):
        blobs = blobs[:after]
    others = ((angle, _chain(blobs, seed, free, angle)) for angle in (*UPRIGHT_ANGLES[1:], *SLANTED_ANGLES))
    # Two glyphs on a slant are as often a letter and its script.
    likely = (one for one in others if len(one[1]) > 2 or one[0] in UPRIGHT_ANGLES or one[0] in slants)
    return max(level, *likely, key=rank)


def _is_long(chain: dict[int, Box]) -> bool:
    box = boxes.union(chain.values())
    return len(chain) > 2 and boxes.extent(box, 0) > 2.5 * boxes.extent(box, 1)


def _chain(blobs: Sequence[Blob], seed: int, free: int, angle: int) -> dict[int, Box]:
    """The blobs after the seed that continue its line, and then the signs and stems before it."""
    whole = _turned(blobs[seed], angle)
    chain, tallest = {seed: whole}, boxes.extent(whole, 1)
    for indexes in (range(seed + 1, min(seed + MAX_BLOBS, len(blobs))), range(seed - 1, free - 1, -1)):
        for index in indexes:
            blob, box = blobs[index], _turned(blobs[index], angle)
            height = max(tallest, boxes.extent(box, 1))
            if blob.color == blobs[seed].color and _is_percent_ring(blobs, index, box, whole):
                chain[index], whole = box, boxes.union((whole, box))
                continue
            if blob.color != blobs[seed].color or not _continues(whole, box, height, ahead=index > seed):
                break
            if not (_fits(blob, box, tallest, ahead=index > seed) or _is_first_o(blob, box, whole)):
                break
            chain[index], whole, tallest = box, boxes.union((whole, box)), height
    return chain


def _continues(line: Box, box: Box, height: float, *, ahead: bool) -> bool:
    gap = box[0] - line[2] if ahead else line[0] - box[2]
    aside = max(box[1] - line[3], line[1] - box[3])
    small = boxes.extent(box, 1) < 0.4 * height
    return (
        -BACK * height <= gap <= GAP * height
        and aside <= (ASIDE if small else -ASIDE / 4) * height
        and max(line[3], box[3]) - min(line[1], box[1]) <= MAX_HEIGHT * height
        and (small or (box[2] > line[2] - 0.3 * height if ahead else box[0] < line[0] + 0.3 * height))
    )


def _fits(blob: Blob, box: Box, tallest: float, *, ahead: bool) -> bool:
    """Whether its size is that of a glyph. A legend's swatch before its text is too large."""
    if blob.form == "dot" and not ahead:
        return boxes.longest_side(box) < 0.4 * tallest
    return boxes.extent(box, 1) < 2.2 * tallest and boxes.extent(box, 0) < 2.4 * tallest


def _is_percent_ring(blobs: Sequence[Blob], index: int, box: Box, line: Box) -> bool:
    """A percent sign's three parts are painted in any order, and its rings look like markers."""
    ring, height = blobs[index], boxes.extent(line, 1)
    near = blobs[max(index - 2, 0) : index + 3]
    return (
        len(ring.shapes) == 2
        and any(_are_percent_parts(near[at : at + 3]) for at in range(3) if ring in near[at : at + 3])
        and boxes.distance(line, box) <= 2 * height
        and line[1] < boxes.centre(box)[1] < line[3]
    )


def _are_percent_parts(parts: Sequence[Blob]) -> bool:
    if sorted(len(blob.shapes) for blob in parts) != [1, 2, 2]:
        return False
    slash, *rings = sorted(parts, key=lambda blob: len(blob.shapes))
    return all(
        ring.shapes[0].order == slash.shapes[0].order and boxes.meets(ring.box, slash.box) for ring in rings
    )


def _is_first_o(blob: Blob, box: Box, line: Box) -> bool:
    """A round o is told from a legend's ring by being set as close as a letter."""
    height = boxes.extent(box, 1)
    return len(blob.shapes) == 2 and 0 <= line[0] - box[2] <= LETTER_GAP * height <= boxes.extent(line, 1) / 2


def _units(parts: list[Unit]) -> tuple[Unit, ...]:
    units: list[Unit] = []
    parts = sorted(parts, key=lambda part: boxes.centre(part.box)[0])
    for index in reversed(range(len(parts) - 2)):
        if _is_percent(three := parts[index : index + 3]):
            parts[index : index + 3] = [
                Unit(tuple(p.blobs[0] for p in three), boxes.union(p.box for p in three))
            ]
    for part in parts:
        if units and _one_glyph(units[-1], part):
            last = units.pop()
            part = Unit((*last.blobs, *part.blobs), boxes.union((last.box, part.box)))
        units.append(part)
    return tuple(units)


def _one_glyph(a: Unit, b: Unit) -> bool:
    """As in i, = and é. A full stop that is tucked under an r or a T stands alone."""
    overlap = min(a.box[2], b.box[2]) - max(a.box[0], b.box[0])
    if all(blob.form == "dot" for blob in (*a.blobs, *b.blobs)) and (
        a.box[3] < b.box[1] or b.box[3] < a.box[1]
    ):
        # A colon, also in italics.
        return overlap > -boxes.extent(a.box, 0)
    low = b.box[1] > a.box[1] + 0.7 * boxes.extent(a.box, 1) and b.box[3] < a.box[3] + boxes.extent(b.box, 1)
    tucked = low and b.box[1] < a.box[3] and b.box[2] > a.box[2] - boxes.extent(b.box, 0)
    return overlap > STACKED * min(boxes.extent(a.box, 0), boxes.extent(b.box, 0)) and not tucked


def _is_percent(parts: Sequence[Unit]) -> bool:
    """A high ring, a slash and a low ring."""
    if [len(part.blobs[0].shapes) for part in parts] != [2, 1, 2]:
        return False
    high, slash, low = (part.box for part in parts)
    ring = boxes.extent(high, 1)
    alike = abs(boxes.extent(low, 1) - ring) < 0.1 * ring < 0.07 * boxes.extent(slash, 1)
    return alike and low[1] > high[1] + ring / 2 and high[2] > slash[0] and low[0] < slash[2]
