"""Finds legend entries: a text with a swatch beside it."""

from collections.abc import Iterable, Sequence
from math import dist

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from extractors.charts.looks import Look
from extractors.charts.numbers import is_number
from extractors.charts.paragraphs import is_next_line, is_next_piece, merged
from extractors.charts.sides import Side
from extractors.charts.swatches import CENTRED, HALF_LINE, JUST_BEFORE, LEVEL, find_swatch, swatch_look
from extractors.page import Shape, Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box

MAX_MARKED = 60
"""Vertices. One of a denser line may lie under a swatch by chance."""
REPEAT_REACH = 2.2
"""Ems from a swatch's marker to the farthest of its repeats."""


class Entry(Struct, frozen=True):
    name: str | None
    """None if the text could not be read."""
    look: Look
    texts: tuple[Text, ...]
    swatch: tuple[Shape, ...]
    box: Box
    """Of the swatch."""


def find_entries(
    texts: Sequence[Text], side: Side, shapes: Sequence[Shape], table: NDArray[np.float64]
) -> list[Entry]:
    heads: dict[Text, list[Shape]] = {}
    taken: set[Shape] = set()
    for level in (LEVEL, HALF_LINE):
        for text in texts:
            if text in heads or (level == HALF_LINE and not any(is_next_line(text, t) for t in texts)):
                continue
            swatch = find_swatch(text, side, level, shapes, table)
            if swatch and taken.isdisjoint(swatch) and not _blocked(text, swatch, texts):
                heads[text] = swatch
                taken.update(swatch)
    for head, swatch in list(heads.items()):
        heads.update(_column_under(head, swatch, [t for t in texts if t not in heads], side, shapes, table))
    rest = [text for text in texts if text not in heads]
    entries = []
    for text, swatch in heads.items():
        runs = [text]
        while more := next((t for t in rest if _goes_on(runs[-1], t) and _is_free(t, text, heads)), None):
            runs.append(more)
            rest.remove(more)
        name, box = merged(runs).text.rstrip(",;") or UNKNOWN, boxes.union(shape.box for shape in swatch)
        entries.append(
            Entry(
                None if UNKNOWN in name else name,
                swatch_look(swatch, text.size),
                tuple(runs),
                tuple(swatch),
                box,
            )
        )
    return entries


def _is_free(piece: Text, own: Text, heads: Iterable[Text]) -> bool:
    """What follows another name on its line is no second line of this one."""
    return not any(is_next_piece(head, piece) for head in heads if head is not own)


def _goes_on(name: Text, text: Text) -> bool:
    """A data point's label may happen to lie under a name. It has its series' colour, or is an earlier number."""
    of_data = text.color != name.color or (is_number(text.text) and text.order < name.order)
    return is_next_piece(name, text) or (is_next_line(name, text) and not of_data)


def _column_under(
    head: Text,
    swatch: Sequence[Shape],
    texts: Sequence[Text],
    side: Side,
    shapes: Sequence[Shape],
    table: NDArray[np.float64],
) -> dict[Text, list[Shape]]:
    """Where names are flush on the side away from their swatches, the short ones stand far from theirs."""
    found: dict[Text, list[Shape]] = {}
    column = boxes.union(shape.box for shape in swatch)
    for upward in (False, True):
        last = head
        while text := next(
            (t for t in texts if (is_next_line(t, last) if upward else is_next_line(last, t))), None
        ):
            padded = replace(text, box=(head.box[0], text.box[1], head.box[2], text.box[3]))
            own = find_swatch(padded, side, LEVEL, shapes, table)
            if (
                own
                and set(own).isdisjoint(swatch)
                and boxes.same_span(boxes.union(s.box for s in own), column, 0, head.size / 2)
            ):
                found[text] = own
            last = text
    return found


def _blocked(text: Text, swatch: Sequence[Shape], texts: Sequence[Text]) -> bool:
    """Whether another text lies between the two, or under the swatch, as under the bar of a square root."""
    box = boxes.union(shape.box for shape in swatch)
    y = boxes.centre(text.box)[1]
    between = (min(box[0], text.box[2]), y, max(box[2], text.box[0]), y)
    return any(other is not text and boxes.meets(other.box, between) for other in texts)


def marks_a_line(entry: Entry, lines: Sequence[Shape]) -> bool:
    """Then it is one of a line's markers, with a label beside it."""
    middle, reach = boxes.centre(entry.box), boxes.longest_side(entry.box) / 4
    return not entry.look.line and any(
        line not in entry.swatch
        and (
            min(dist(line.points[0], middle), dist(line.points[-1], middle)) <= reach
            or (len(line.points) <= MAX_MARKED and any(dist(p, middle) <= CENTRED for p in line.points))
        )
        for line in lines
        if boxes.holds(line.box, middle, reach)
    )


def is_one_of_many(entry: Entry, shapes: Sequence[Shape]) -> bool:
    """A marker that is painted between two more of its kind is a data point, with a label beside it."""
    if entry.look.line or not entry.look.symbol:
        return False
    orders = [part.order for part in entry.swatch]
    around = {min(orders) - 1, max(orders) + 1}
    return around == {
        shape.order
        for shape in shapes
        if shape.order in around and any(_is_copy(shape, part) for part in entry.swatch)
    }


def _is_copy(shape: Shape, part: Shape) -> bool:
    sized = all(abs(boxes.extent(shape.box, d) - boxes.extent(part.box, d)) <= CENTRED for d in (0, 1))
    return sized and (shape.fill, shape.stroke, len(shape.points)) == (
        part.fill,
        part.stroke,
        len(part.points),
    )


def repeats_of(entry: Entry, shapes: Sequence[Shape]) -> list[Shape]:
    """Matplotlib's classic style shows a marker two or three times, in the sizes and colours of its series."""
    if entry.look.line or not entry.look.symbol:
        return []
    em, (x, y) = entry.texts[0].size, boxes.centre(entry.box)
    before = entry.texts[0].order
    return [
        shape
        for shape in shapes
        if 0 < before - shape.order <= JUST_BEFORE * len(entry.swatch)
        and shape not in entry.swatch
        and any(len(shape.points) == len(part.points) for part in entry.swatch)
        and abs(boxes.centre(shape.box)[0] - x) <= REPEAT_REACH * em
        and abs(boxes.centre(shape.box)[1] - y) <= LEVEL * em
    ]


def centres_triangles(entries: Sequence[Entry]) -> bool:
    """Whether a triangle marks the middle of its box, as Vega's do, and not the mean of its corners."""
    offsets: dict[bool, list[float]] = {True: [], False: []}
    for entry in entries:
        if entry.look.symbol and not entry.look.line:
            triangle = not entry.swatch[0].curved and len(set(entry.swatch[0].points)) == 3
            offsets[triangle].append(boxes.centre(entry.box)[1] - entry.texts[0].start[1])
    return all(offsets.values()) and all(abs(a - offsets[False][0]) <= CENTRED for a in offsets[True])
