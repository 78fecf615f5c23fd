"""Groups entries into legends, and tells them from labelled data. Lengths are in ems of the text."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from numpy.typing import NDArray

from extractors.charts.entries import Entry, find_entries, is_one_of_many, marks_a_line, repeats_of
from extractors.charts.numbers import is_number
from extractors.charts.paragraphs import is_next_line
from extractors.charts.rivals import leaves_doubt
from extractors.charts.sides import Side
from extractors.charts.swatches import CENTRED, LEVEL, MAX_BOX_POINTS
from extractors.page import Shape, Text, boxes
from extractors.page.model import WHITE
from storage.records.geometry import Box

ALIGNED = 0.15
"""By how much the entries of one row or column may be out of line."""
HEADING_GAP = 1.5
"""From a heading to the row of entries that follows it, at most."""
ROW_STEP = 3.2
"""From one entry of a column to the next, at most."""
MAX_REPEATS = 2
"""A text that stands beside more swatches is a remark on data points."""
CLEAR = 1.5
"""The empty room around the marker of a legend with one entry."""
CORNER = 3.0
"""From a legend in a corner to the two edges of the plot, at most."""
SET_OFF = 1.2
"""A legend leaves this much room for a line beside a marker. The label of a data point stands nearer."""
OVERFLOW = 0.7
"""By which a name may stick out of the box, where a program has guessed its width."""
LONG_LINE = 2.0
"""A swatch's line is this long, and a tick mark or the cap of an error bar is not."""
MIN_LENGTHS = 3
"""Level strokes of so many lengths are error bars. Those of a frame, a grid or caps have fewer."""
BOX_MARGIN = 4.0
"""From the entries to the box around them, at most."""


class Legend(Struct, frozen=True):
    entries: tuple[Entry, ...]
    box: Box
    shapes: tuple[Shape, ...]
    """The swatches and the box behind them."""
    alone: bool = False
    """Whether its graphic shows nothing else, so that it must speak of the figure's other graphics."""


def find_legends(texts: Sequence[Text], shapes: Sequence[Shape], plots: Sequence[Box]) -> list[Legend]:
    """`texts` and `shapes` are those that the axes have not taken."""
    level = [text for text in texts if text.angle == 0]
    if not level or not shapes:
        return []
    table = np.array([shape.box for shape in shapes])
    backings = [
        s
        for s in shapes
        if (s.rectangular or s.curved) and (s.closed or s.fill) and len(s.points) < MAX_BOX_POINTS
    ]
    lines = [shape for shape in shapes if shape.stroke and not shape.closed and len(shape.points) > 2]
    found: list[Legend] = []
    for side in (Side.LEFT, Side.RIGHT):
        entries = [
            entry for entry in find_entries(level, side, shapes, table) if not marks_a_line(entry, lines)
        ]
        found += [legend for group in _groups(entries) if (legend := _legend(group, backings, plots))]
    # Whole groups are judged: what is left of a row of labelled points could join a true legend.
    found = [one for one in found if not all(is_one_of_many(entry, shapes) for entry in one.entries)]
    # In a row of entries each swatch lies between two texts. The right reading leaves none over.
    legends: list[Legend] = []
    taken: set[object] = set()
    for legend in sorted(found, key=lambda legend: (-len(legend.entries), _gap(legend))):
        ink = [item for entry in legend.entries for item in (*entry.texts, *entry.swatch)]
        if taken.isdisjoint(ink) and not _is_amid_data(legend, table) and not _is_data_stroke(legend, shapes):
            legends.append(_with_repeats(_with_border(legend, shapes), shapes))
            taken.update(ink)
    claimed = {text for legend in legends for entry in legend.entries for text in entry.texts}
    return [
        replace(legend, entries=tuple(replace(entry, name=None) for entry in legend.entries))
        if any(leaves_doubt(legend.entries, rival.entries, claimed) for rival in found)
        else legend
        for legend in legends
    ]


def _is_amid_data(legend: Legend, table: NDArray[np.float64]) -> bool:
    """One marker with no box around it is a data point if other small marks lie near."""
    entry = legend.entries[0]
    if len(legend.shapes) > len(entry.swatch) or entry.look.line or not entry.look.symbol:
        return False
    em = entry.texts[0].size
    small = (table[:, 2:] - table[:, :2]).max(axis=1) <= em
    near = np.abs((table[:, :2] + table[:, 2:]) / 2 - boxes.centre(entry.box)).max(axis=1) <= CLEAR * em
    return int((small & near).sum()) > len(entry.swatch)


def _is_data_stroke(legend: Legend, shapes: Sequence[Shape]) -> bool:
    """One level stroke may be the stub of a line that the text interrupts, or one of several lying error bars."""
    entry = legend.entries[0]
    if len(legend.shapes) > len(entry.swatch) or not entry.look.line:
        return False
    em = entry.texts[0].size
    kin = [
        s.box
        for s in shapes
        if s.stroke == entry.look.line and boxes.extent(s.box, 1) <= CENTRED and s not in entry.swatch
    ]
    if len(entry.swatch) == 1:
        return any(
            boxes.same_span(box, entry.box, 1, CENTRED) and boxes.meets(box, legend.box, CLEAR * em)
            for box in kin
        )
    return len({round(boxes.extent(box, 0)) for box in kin if boxes.extent(box, 0) >= em}) >= MIN_LENGTHS


def is_part_of(text: Text, legend: Legend) -> bool:
    """Whether it is one of the legend's names, or its heading."""
    first = min(legend.entries, key=lambda entry: (round(entry.box[1]), entry.box[0]))
    level = abs(boxes.centre(text.box)[1] - boxes.centre(first.box)[1]) <= LEVEL * text.size
    return (
        any(text in entry.texts for entry in legend.entries)
        or boxes.contains(legend.box, text.box)
        or (level and text.angle == 0 and 0 <= legend.box[0] - text.box[2] <= HEADING_GAP * text.size)
    )


def _with_border(legend: Legend, shapes: Sequence[Shape]) -> Legend:
    """Its box may be outlined a side at a time."""
    inside = (s for s in shapes if len(s.points) == 2 and boxes.contains(legend.box, s.box, CENTRED))
    sides = [
        shape
        for shape in inside
        if any(abs(shape.box[(edge + 2) % 4] - legend.box[edge]) <= CENTRED for edge in range(4))
    ]
    return replace(legend, shapes=(*legend.shapes, *sides))


def _with_repeats(legend: Legend, shapes: Sequence[Shape]) -> Legend:
    repeats = [shape for entry in legend.entries for shape in repeats_of(entry, shapes)]
    box = boxes.union([legend.box, *(shape.box for shape in repeats)])
    return replace(legend, box=box, shapes=(*legend.shapes, *repeats))


def _gap(legend: Legend) -> float:
    """A heading may stand as near before the first swatch as its name does after it, so a swatch in front wins."""
    gap = max(boxes.distance(entry.box, entry.texts[0].box) for entry in legend.entries)
    first = legend.entries[0]
    return gap + first.texts[0].size * (first.box[0] > first.texts[0].box[0])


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


def _stands_alone(entry: Entry, box: Box, backings: Sequence[Shape], plots: Sequence[Box]) -> bool:
    """Whether one entry with no box around it is a legend, rather than a data point with its label."""
    text, look = entry.texts[0], entry.look
    patch = look.fills and look.fills[-1].color != WHITE and boxes.longest_side(entry.box) <= 2.5 * text.size
    drawn = bool(look.line or (patch and not look.symbol))
    hosts = [plot for plot in plots if boxes.meets(plot, box)]
    if plots and not hosts:
        solid = any(len(shape.points) > 2 for shape in entry.swatch)
        return drawn or bool(patch) or (solid and not is_number(text.text))
    in_corner = any(
        all(min(abs(box[d] - plot[d]), abs(box[d + 2] - plot[d + 2])) <= CORNER * text.size for d in (0, 1))
        for plot in hosts
    )
    level = abs(boxes.centre(entry.box)[1] - boxes.centre(text.box)[1]) <= 2 * ALIGNED * text.size
    set_off = level and boxes.distance(entry.box, text.box) >= SET_OFF * text.size
    # A lying bar with its value beside it starts where another rectangle starts or ends.
    bar = any(
        s not in entry.swatch and min(abs(edge - entry.box[0]) for edge in s.box[::2]) <= CENTRED
        for s in backings
    )
    wide = bool(look.edge or (look.fills and not bar)) and not look.symbol
    # A remark of several lines may have a leader line.
    remark = any(is_next_line(a, b) for a, b in pairwise(entry.texts))
    return (in_corner and (drawn or wide or set_off)) or (
        bool(look.line or patch) and not is_number(text.text) and not remark
    )


def _legend(entries: Sequence[Entry], backings: Sequence[Shape], plots: Sequence[Box]) -> Legend | None:
    """None if the entries are more likely data with labels beside it."""
    em = entries[0].texts[0].size
    box = boxes.union(item for entry in entries for item in (entry.box, *(text.box for text in entry.texts)))
    behind = [
        s
        for s in backings
        if boxes.contains(s.box, box, OVERFLOW * em) and boxes.contains(box, s.box, BOX_MARGIN * em)
    ]
    numbers = all(is_number(entry.texts[0].text) for entry in entries)
    if not behind and max(Counter(entry.texts[0].text for entry in entries).values()) > MAX_REPEATS:
        return None
    distinct = len({entry.look for entry in entries}) > 1
    # Two series may be drawn alike.
    distinct |= (
        len(entries) > 1
        and not numbers
        and all(e.look.line and e.look.symbol and boxes.extent(e.box, 0) >= LONG_LINE * em for e in entries)
    )
    if (
        not distinct
        and not behind
        and (len(entries) > 1 or not _stands_alone(entries[0], box, backings, plots))
    ):
        return None
    widths = [boxes.extent(entry.box, 0) for entry in entries]
    if numbers and not behind and max(widths) - min(widths) > ALIGNED * em:
        return None
    swatches = [shape for entry in entries for shape in entry.swatch]
    return Legend(tuple(entries), boxes.union([box, *(shape.box for shape in behind)]), (*swatches, *behind))
