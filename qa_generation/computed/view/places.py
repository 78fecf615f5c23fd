"""Words that pick out one panel of an image which may also hold panels that were not read."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from msgspec import Struct

from qa_generation.computed.view.labels import axis_name, distinct, quoted
from qa_generation.computed.view.rulers import Frame
from storage.records.figures import Graphic
from storage.records.geometry import Box
from storage.records.reading import Panel, Reading

# A gap of this many panel widths or heights could hold a panel that was not read. Labels take less.
_ROOM = 0.6
# The same where the reader reports nothing left out, so that only a gap as large as the panel raises doubt.
_ROOM_IF_ALL_READ = 1.1
# Share of the taller panel's height that two panels have in common when they stand in one row.
_SAME_ROW = 0.6
# Reasons of a partial reading that found no trace of an unread panel.
_WITHIN_PANELS = ("unexplained_ink", "picture_differs")
_ONLY = "the chart"
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")

Span = tuple[float, float]


class _Cell(Struct, frozen=True):
    graphic: Graphic
    index: int
    panel: Panel
    box: Box


class _Count(Struct, frozen=True):
    """How many panels or rows lie on each side of one. None where unread ones may be among them."""

    before: int | None
    after: int | None


_ALONE = _Count(0, 0)


def name_panels(graphics: Sequence[Graphic], readings: Mapping[str, Reading]) -> dict[tuple[str, int], str]:
    """By graphic id and panel index, a phrase such as `the left plot`, for each panel that has a sure one."""
    shown = [(graphic, graphic.box) for graphic in graphics if graphic.box]
    cells = [
        _Cell(graphic, index, panel, Frame(box, reading.size).pixels(panel.bbox))
        for graphic, box in shown
        if (reading := readings.get(graphic.graphic_id)) and reading.size
        for index, panel in enumerate(reading.panels)
    ]
    if not cells:
        return {}
    lefts, tops, rights, bottoms = zip(*(box for _, box in shown), strict=True)
    image = (min(lefts), min(tops), max(rights), max(bottoms))
    all_read = all(g.graphic_id in readings and readings[g.graphic_id].status == "read" for g, _ in shown)
    # A legend may take more room than labels do, and what a lone plot leaves out need not be another panel.
    lone = len(shown) == len(cells) == 1 and readings[cells[0].graphic.graphic_id].reason in _WITHIN_PANELS
    room = _ROOM_IF_ALL_READ if all_read or lone else _ROOM
    places = [_place(cell.box, [other.box for other in cells], image, room) for cell in cells]
    labels = _by_label(cells) if all_read else [None] * len(cells)
    titles = distinct([cell.panel.title for cell in cells])
    # Where some panels have no title, a title may head a whole column.
    titled = all(cell.panel.title for cell in cells)
    subcaptions = dict(zip((g for g, _ in shown), distinct([g.subcaption for g, _ in shown]), strict=True))
    names = {}
    for cell, place, title, label in zip(cells, places, titles, labels, strict=True):
        if place == _ONLY or (all_read and len(cells) == 1):
            name: str | None = _ONLY
        elif title and titled and (all_read or place):
            name = f"the plot titled {quoted(title)}" if all_read else f"{place} ({quoted(title)})"
        else:
            own = readings[cell.graphic.graphic_id]
            name = _by_subcaption(cell, cells, subcaptions[cell.graphic], own) or place or label
        if name:
            names[cell.graphic.graphic_id, cell.index] = name
    return names


def _by_subcaption(
    cell: _Cell, cells: Sequence[_Cell], subcaption: str | None, reading: Reading
) -> str | None:
    if subcaption is None or cell.graphic.box is None:
        return None
    siblings = [other.box for other in cells if other.graphic is cell.graphic]
    lone = len(siblings) == 1
    room = _ROOM_IF_ALL_READ if lone and reading.reason in _WITHIN_PANELS else _ROOM
    place = _ONLY if lone and reading.status == "read" else _place(cell.box, siblings, cell.graphic.box, room)
    subfigure = f"the subfigure {quoted(subcaption.removesuffix('.'))}"
    return subfigure if place == _ONLY else place and f"{place} of {subfigure}"


def _by_label(cells: Sequence[_Cell]) -> list[str | None]:
    labels = [axis_name(cell.panel.y.label) for cell in cells]
    # A panel with no label of its own shares a neighbour's.
    unique = distinct(labels) if all(labels) else [None] * len(labels)
    return [label and f"the plot with {quoted(label)} on its vertical axis" for label in unique]


def _place(box: Box, boxes: Sequence[Box], image: Box, room: float) -> str | None:
    rows = _rows(boxes)
    if rows is None:
        return _place_beside(box, boxes, image, room)
    row = next(row for row in rows if box in row)
    bands = [(min(cell[1] for cell in row), max(cell[3] for cell in row)) for row in rows]
    down = _count(bands, rows.index(row), (image[1], image[3]), room)
    across = _count([(cell[0], cell[2]) for cell in row], row.index(box), (image[0], image[2]), room)
    if down is None or across is None:
        return None
    if down == _ALONE:
        return _ONLY if across == _ALONE else _nth(across, "plot", "left", "right")
    at_an_end = 0 in (down.before, down.after)
    if across == _ALONE and (
        at_an_end or (len(rows) == len(boxes) and None not in (down.before, down.after))
    ):
        return _nth(down, "plot", "top", "bottom")
    plot = "the plot" if across == _ALONE else _nth(across, "plot", "left", "right")
    band = _nth(down, "row", "top", "bottom")
    return plot and band and f"{plot} in {band}"


def _place_beside(box: Box, boxes: Sequence[Box], image: Box, room: float) -> str | None:
    """Where there are no rows, a panel can still have one side of the image to itself."""
    others = [other for other in boxes if other != box]
    if all(other[0] >= box[2] for other in others) or all(other[2] <= box[0] for other in others):
        place = _place(box, [box], image, room)
        return place if place in ("the leftmost plot", "the rightmost plot") else None
    return None


def _rows(boxes: Sequence[Box]) -> list[list[Box]] | None:
    """From the top, each from the left. None if a panel straddles rows."""
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box[1]):
        if rows and all(_side_by_side(box, other) for other in rows[-1]):
            rows[-1].append(box)
        elif rows and box[1] < max(other[3] for other in rows[-1]) - 1:
            return None
        else:
            rows.append([box])
    return [sorted(row) for row in rows]


def _side_by_side(one: Box, other: Box) -> bool:
    shared = min(one[3], other[3]) - max(one[1], other[1])
    return shared >= _SAME_ROW * max(one[3] - one[1], other[3] - other[1])


def _count(spans: Sequence[Span], index: int, whole: Span, room: float) -> _Count | None:
    """None if spans overlap, as an inset does its panel."""
    edges = [(whole[0], whole[0]), *spans, (whole[1], whole[1])]
    gaps = [after[0] - before[1] for before, after in pairwise(edges)]
    if min(gaps[1:-1], default=0) < -1:
        return None
    narrow = [gap < room * min(end - start for start, end in spans) for gap in gaps]
    return _Count(
        before=index if all(narrow[: index + 1]) else None,
        after=len(spans) - 1 - index if all(narrow[index + 1 :]) else None,
    )


def _nth(count: _Count, noun: str, start: str, end: str) -> str | None:
    for passed, remaining, side in ((count.before, count.after, start), (count.after, count.before, end)):
        if passed == 0:
            return f"the {side}{'most' if remaining != 1 and side in ('left', 'right') else ''} {noun}"
    if count == _Count(1, 1):
        return f"the middle {noun}"
    for passed, side in ((count.before, start), (count.after, end)):
        if passed is not None and passed < len(_ORDINALS):
            return f"the {_ORDINALS[passed]} {noun} from the {side}"
    return None
