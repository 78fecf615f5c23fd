"""Finds legend entries: a text with a swatch beside it. Lengths are in ems of the text."""

from collections.abc import Sequence
from itertools import combinations
from math import dist

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from extractors.charts.looks import Look, patch_look, symbol_of
from extractors.charts.numbers import is_number
from extractors.charts.paragraphs import is_next_line, is_next_piece, merged
from extractors.charts.sides import Side
from extractors.page import Shape, Text, boxes
from extractors.page.model import UNKNOWN, WHITE
from storage.records.geometry import Box

SWATCH_GAP = 2.2
JUST_BEFORE = 6
"""Painting operations from a swatch to its text, where it is painted along with it."""
SWATCH_WIDTH = 6.0
SWATCH_HEIGHT = 2.4
LEVEL = 0.4
"""From the middle of a swatch to the middle of its text. A text of two lines may be half a line off."""
HALF_LINE = 0.75
MIN_LINE_LENGTH = 0.6
"""Separates a line swatch from a stroke of a marker."""
ALIGNED = 0.15
CENTRED = 0.2
"""Points between the middles of two strokes that make a cross."""
ROW_STEP = 3.2
"""From one entry of a column to the next, at most."""
BOX_MARGIN = 4.0
"""From the entries to the box around them, at most."""


class Entry(Struct, frozen=True):
    name: str | None
    """None if the text could not be read."""
    look: Look
    texts: tuple[Text, ...]
    swatch: tuple[Shape, ...]
    box: Box
    """Of the swatch."""


class Legend(Struct, frozen=True):
    entries: tuple[Entry, ...]
    box: Box
    shapes: tuple[Shape, ...]
    """The swatches and the box behind them."""


def find_legends(texts: Sequence[Text], shapes: Sequence[Shape]) -> list[Legend]:
    """`texts` and `shapes` are those that the axes have not taken."""
    level = [text for text in texts if text.angle == 0]
    if not level or not shapes:
        return []
    table = np.array([shape.box for shape in shapes])
    backings = [
        s for s in shapes if (s.rectangular or s.curved) and (s.closed or s.fill) and len(s.points) < 40
    ]
    found: list[Legend] = []
    for side in (Side.LEFT, Side.RIGHT):
        entries = _entries(level, side, shapes, table)
        found += [legend for group in _groups(entries) if (legend := _legend(group, backings))]
    # In a row of entries each swatch lies between two texts. The right reading leaves none over.
    legends: list[Legend] = []
    taken: set[object] = set()
    for legend in sorted(found, key=lambda legend: (-len(legend.entries), _gap(legend))):
        ink = [item for entry in legend.entries for item in (*entry.texts, *entry.swatch)]
        if taken.isdisjoint(ink):
            legends.append(legend)
            taken.update(ink)
    return legends


def _gap(legend: Legend) -> float:
    return max(boxes.distance(entry.box, entry.texts[0].box) for entry in legend.entries)


def _entries(
    texts: Sequence[Text], side: Side, shapes: Sequence[Shape], table: NDArray[np.float64]
) -> list[Entry]:
    heads: dict[Text, list[Shape]] = {}
    taken: set[Shape] = set()
    for level in (LEVEL, HALF_LINE):
        for text in texts:
            if text in heads or (level == HALF_LINE and not any(is_next_line(text, t) for t in texts)):
                continue
            swatch = _swatch(text, side, level, shapes, table)
            if swatch and taken.isdisjoint(swatch) and not _blocked(text, swatch, texts):
                heads[text] = swatch
                taken.update(swatch)
    rest = [text for text in texts if text not in heads]
    entries = []
    for text, swatch in heads.items():
        runs = [text]
        while more := next(
            (t for t in rest if is_next_piece(runs[-1], t) or is_next_line(runs[-1], t)), None
        ):
            runs.append(more)
            rest.remove(more)
        name, box = merged(runs).text, boxes.union(shape.box for shape in swatch)
        entries.append(
            Entry(
                None if UNKNOWN in name else name, _look(swatch, text.size), tuple(runs), tuple(swatch), box
            )
        )
    return entries


def _blocked(text: Text, swatch: Sequence[Shape], texts: Sequence[Text]) -> bool:
    """Whether another text lies between the two, or under the swatch, as under the bar of a square root."""
    box = boxes.union(shape.box for shape in swatch)
    y = boxes.centre(text.box)[1]
    between = (min(box[0], text.box[2]), y, max(box[2], text.box[0]), y)
    return any(other is not text and boxes.meets(other.box, between) for other in texts)


def _swatch(
    text: Text, side: Side, level: float, shapes: Sequence[Shape], table: NDArray[np.float64]
) -> list[Shape]:
    em, y = text.size, boxes.centre(text.box)[1]
    gaps = (table[:, 2 - side.index] - text.box[side.index]) * side.outward / em
    small = (table[:, 2] - table[:, 0] <= SWATCH_WIDTH * em) & (
        table[:, 3] - table[:, 1] <= SWATCH_HEIGHT * em
    )
    offsets = ((table[:, 1] + table[:, 3]) / 2 - y) / em
    beside = small & (offsets >= -LEVEL) & (offsets <= level) & (gaps >= 0) & (gaps <= SWATCH_WIDTH)
    near = [shapes[index] for index in np.flatnonzero(beside).tolist()]
    # A text that is centred in its column lies farther from its swatch, the shorter it is.
    seeds = [shape for shape in near if side.near(text.box, shape.box) <= SWATCH_GAP * em] or [
        shape for shape in near if 0 < text.order - shape.order <= JUST_BEFORE
    ]
    if not seeds:
        return []
    # Data may pass under a legend, but a swatch is painted along with its text.
    seed = min(seeds, key=lambda shape: abs(shape.order - text.order))
    along = [s for s in near if s.clip == seed.clip or abs(s.order - seed.order) <= JUST_BEFORE]
    box = boxes.union(s.box for s in along if boxes.meets(s.box, seed.box))
    parts = [s for s in along if boxes.meets(s.box, box)]
    box = boxes.union(part.box for part in parts)
    # The caps of an error bar lie above and below the text's level.
    off_level = small & ~beside & (np.abs(offsets) <= HALF_LINE) & (gaps >= 0)
    caps = (shapes[index] for index in np.flatnonzero(off_level).tolist())
    parts += [
        cap
        for cap in caps
        if len(cap.points) == 2
        and abs(cap.order - seed.order) <= JUST_BEFORE
        and boxes.contains(box, cap.box, CENTRED)
    ]
    orders = {part.order for part in parts}
    # pgfplots shows a series of bars as two small ones, in one path.
    twins = [s for s in near if s.rectangular and s.order in orders and s not in parts]
    return _painted_with(seed, parts + twins)


def _painted_with(seed: Shape, parts: Sequence[Shape]) -> list[Shape]:
    """Leaves out data that a legend covers: it was painted long before."""
    patch = next((p for p in reversed(parts) if p.rectangular and p.fill and p is not seed), None)
    if patch and seed.order < patch.order and boxes.contains(patch.box, seed.box, -0.1):
        return [part for part in parts if part.order >= patch.order]
    return list(parts)


def _look(swatch: Sequence[Shape], em: float) -> Look:
    box = boxes.union(shape.box for shape in swatch)
    lines = [
        shape
        for shape in swatch
        if shape.stroke
        and boxes.extent(shape.box, 1) < 0.05
        and boxes.extent(shape.box, 0) >= MIN_LINE_LENGTH * em
    ]
    if lines:
        line = max(lines, key=lambda shape: boxes.extent(shape.box, 0))
        length = boxes.extent(line.box, 0)
        others = [s for s in swatch if s is not line and boxes.extent(s.box, 0) < 0.9 * length]
        solid = [shape for shape in others if len(shape.points) > 2]
        # Strokes that cross are a marker, unless they have caps or lie under the line, as error bars do.
        crossed = [s for s in others if s.order >= line.order and any(_cross(s, other) for other in others)]
        parts = solid or (crossed if len(crossed) == len(others) else [])
        return Look(line=line.stroke, symbol=symbol_of(parts) if parts else None)
    layers = [shape for shape in swatch if shape.rectangular and boxes.same(shape.box, box, 0.15 * em)]
    patches = [shape for shape in swatch if shape.rectangular]
    if not patches:
        paint = swatch[-1].fill or (swatch[-1].stroke.paint if swatch[-1].stroke else None)
        return Look(symbol=symbol_of(swatch), ink=paint.color if paint else None)
    # ggplot2 sets each swatch on a tile of the background's colour.
    top = [shape for shape in layers or patches if boxes.same(shape.box, patches[-1].box, 0.05)]
    look = patch_look(top)
    is_hollow_square = not look.fills and abs(boxes.extent(box, 0) - boxes.extent(box, 1)) <= CENTRED
    return replace(look, symbol=symbol_of(top), ink=look.edge) if is_hollow_square else look


def _cross(a: Shape, b: Shape) -> bool:
    return a.points != b.points and dist(boxes.centre(a.box), boxes.centre(b.box)) <= CENTRED


def _neighbours(a: Entry, b: Entry) -> bool:
    em = a.texts[0].size
    if abs(em - b.texts[0].size) > ALIGNED * em:
        return False
    (ax, ay), (bx, by) = boxes.centre(a.box), boxes.centre(b.box)
    first, second = a.texts[0].box, b.texts[0].box
    left, right = first[0] - second[0], first[2] - second[2]
    flush = min(abs(left), abs(right), abs(left + right) / 2) <= ALIGNED * em
    if flush and abs(ax - bx) <= 2 * ALIGNED * em:
        return abs(ay - by) <= ROW_STEP * em
    reach = boxes.distance(boxes.union([a.box, first]), boxes.union([b.box, second]))
    return (
        abs(first[3] - second[3]) <= 2 * ALIGNED * em
        and abs(ay - by) <= 2 * ALIGNED * em
        and reach <= 3 * BOX_MARGIN * em
    )


def _groups(entries: Sequence[Entry]) -> list[list[Entry]]:
    group_of = list(range(len(entries)))
    for i, j in combinations(range(len(entries)), 2):
        if group_of[i] != group_of[j] and _neighbours(entries[i], entries[j]):
            group_of = [group_of[i] if group == group_of[j] else group for group in group_of]
    return [
        [e for e, g in zip(entries, group_of, strict=True) if g == group] for group in sorted(set(group_of))
    ]


def _legend(entries: Sequence[Entry], backings: Sequence[Shape]) -> Legend | None:
    """None if the entries are more likely data with labels beside it."""
    em = entries[0].texts[0].size
    box = boxes.union(item for entry in entries for item in (entry.box, *(text.box for text in entry.texts)))
    behind = [
        s
        for s in backings
        if boxes.contains(s.box, box, 0.3 * em) and boxes.contains(box, s.box, BOX_MARGIN * em)
    ]
    numbers = all(is_number(entry.texts[0].text) for entry in entries)
    distinct = len({entry.look for entry in entries}) > 1
    if not distinct and not behind:
        look = entries[0].look
        patch = (
            look.fills and look.fills[-1].color != WHITE and boxes.longest_side(entries[0].box) <= 2.5 * em
        )
        if numbers or len(entries) > 1 or not (look.line or patch):
            return None
    widths = [boxes.extent(entry.box, 0) for entry in entries]
    if numbers and not behind and max(widths) - min(widths) > ALIGNED * em:
        return None
    swatches = [shape for entry in entries for shape in entry.swatch]
    return Legend(tuple(entries), boxes.union([box, *(shape.box for shape in behind)]), (*swatches, *behind))
