"""Places a figure's graphics and text in rows, as TeX's boxes would. All lengths are in points."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from extractors.outline import Block, Break, Drawing, Grid, Item, Label, Picture
from extractors.render import boxes
from extractors.render.records import Extent
from extractors.render.text import Paragraph, wrap
from storage.records.geometry import Box

GAP = 4
"""Points between neighbours, and between rows."""
OVERFULL = 1.03
"""Of a block's width. A row may run this wide before it wraps: authors squeeze rows with negative space."""
LEAST_TEXT_WIDTH = 60
"""Points. Text under a narrower graphic wraps at this width instead."""
MAX_TEXT_WIDTH = 470
"""Points. Text wraps here, at about a page's line, where no block gives a width."""
MAX_LENGTH = 16384
"""Points. TeX has no longer length, so a longer one is a misreading and is ignored."""
MAX_SPAN = 100
"""Columns under one cell of a grid."""

_MISSING = Extent((0, 0, 120, 90), (0, 0, 120, 90))
"""Stands in for a graphic that was not rendered, so that the others keep their rows."""


class Part(Struct, frozen=True):
    content: int | Paragraph
    """A graphic, by its index in the figure, or text."""
    box: Box
    angle: float = 0
    """Of text, anticlockwise. A graphic's pixels are already turned."""
    scale: float = 1
    """Of text."""


class _Laid(Struct, frozen=True):
    """Parts placed from the top left of a box."""

    parts: tuple[Part, ...]
    width: float
    height: float
    baseline: float | None
    """From the top. None centres the box in its row."""
    tex_width: float
    """Its width without our gaps and spills. This decides where rows wrap."""


_Extents = Iterator[tuple[int, Extent | None]]


def lay_out(body: Block, extents: Sequence[Extent | None]) -> tuple[Part, ...]:
    """`extents` has one entry for each graphic, in source order."""
    return _block(body, enumerate(extents)).parts


def angles(item: Item, outer: float = 0) -> Iterator[float]:
    """How far each graphic is turned, by its own option and by the boxes around it."""
    if isinstance(item, Picture):
        yield outer + item.angle
    elif isinstance(item, Drawing):
        yield outer
    elif isinstance(item, Block):
        for child in item.items:
            yield from angles(child, outer + item.angle)
    elif isinstance(item, Grid):
        for row in item.rows:
            for cell in row:
                yield from angles(cell.content, outer)


def _block(block: Block, extents: _Extents) -> _Laid:
    width = _length(block.width)
    rows = [_row(row) for row in _flow(block.items, width, extents)]
    body = _column(rows, width or 0)
    last = body.height - rows[-1].height + (rows[-1].baseline or rows[-1].height) if rows else 0
    baselines = {"top": rows[0].baseline if rows else 0, "center": body.height / 2, "bottom": last}
    laid = body
    if block.subcaption and block.subcaption.strip():
        laid = _column([body, _text(block.subcaption, body.width)], body.width)
    laid = replace(laid, baseline=baselines[block.align], tex_width=width or body.tex_width)
    across, down = _fit(laid.tex_width, laid.height, block.fit_width, block.fit_height, block.scale)
    laid = _turned(_scaled(laid, across, down), block.angle)
    if block.angle % 180 and all(isinstance(part.content, Paragraph) for part in laid.parts):
        return replace(laid, baseline=None)
    return laid


def _flow(items: Sequence[Item], width: float | None, extents: _Extents) -> list[list[_Laid]]:
    rows: list[list[_Laid]] = [[]]
    used = 0.0
    for item in items:
        laid = None if isinstance(item, Break) else _item(item, width, extents)
        if laid is None or (width and used + laid.tex_width > width * OVERFULL):
            rows.append([])
            used = 0
        if laid is not None:
            rows[-1].append(laid)
            used += laid.tex_width
    return [row for row in rows if row]


def _item(item: Picture | Drawing | Label | Block | Grid, width: float | None, extents: _Extents) -> _Laid:
    if isinstance(item, Block):
        return _block(item, extents)
    if isinstance(item, Grid):
        return _grid(item, extents)
    if isinstance(item, Label):
        if item.angle % 180:  # Authors centre such a label by hand, with space that the outline lacks.
            return replace(_turned(_text(item.text, MAX_TEXT_WIDTH), item.angle), baseline=None)
        return _text(item.text, width or MAX_TEXT_WIDTH)
    index, extent = next(extents)
    laid = _graphic(index, extent or _MISSING, item if isinstance(item, Picture) else Picture(""))
    return laid if extent else replace(laid, parts=())


def _graphic(index: int, extent: Extent, picture: Picture) -> _Laid:
    frame, shown = extent.frame, extent.shown
    before, after = (0, picture.angle) if picture.sized_before_turning else (picture.angle, 0)
    frame, shown = boxes.turned(frame, before), boxes.turned(shown, before)
    across, down = _fit(*boxes.size(frame), picture.width, picture.height, picture.scale)
    if picture.keep_aspect:
        across = down = min(across, down)
    frame, shown = (boxes.turned(boxes.scaled(box, across, down), after) for box in (frame, shown))
    # What spills out of the frame is given room, so that it never hides a neighbour.
    room = boxes.union((frame, shown))
    part = Part(index, boxes.moved(shown, -room[0], -room[1]))
    return _Laid((part,), *boxes.size(room), baseline=frame[3] - room[1], tex_width=boxes.size(frame)[0])


def _text(text: str, width: float) -> _Laid:
    paragraph = wrap(text, max(width, LEAST_TEXT_WIDTH))
    parts = (Part(paragraph, (0, 0, paragraph.width, paragraph.height)),) if paragraph.lines else ()
    return _Laid(parts, paragraph.width, paragraph.height, paragraph.height, min(paragraph.width, width))


def _grid(grid: Grid, extents: _Extents) -> _Laid:
    cells: list[list[tuple[range, _Laid]]] = []
    for row in filter(None, grid.rows):
        cells.append([])
        for cell in row:
            start = cells[-1][-1][0].stop if cells[-1] else 0
            span = range(start, start + min(max(cell.columns, 1), MAX_SPAN))
            cells[-1].append((span, _block(cell.content, extents)))
    widths = [0.0] * max((row[-1][0].stop for row in cells), default=0)
    for span, laid in sorted((cell for row in cells for cell in row), key=lambda cell: len(cell[0])):
        lacking = max(0, laid.width - _spanned(widths, span))
        for column in span:
            widths[column] += lacking / len(span)
    width = _spanned(widths, range(len(widths)))
    rows = [_row([_in_cell(laid, _spanned(widths, span)) for span, laid in row]) for row in cells]
    table = _column([replace(row, width=width) for row in rows], width)
    return replace(table, baseline=table.height / 2, tex_width=width)


def _spanned(widths: Sequence[float], span: range) -> float:
    return sum(widths[span.start : span.stop]) + GAP * max(0, len(span) - 1)


def _in_cell(laid: _Laid, width: float) -> _Laid:
    only_text = all(isinstance(part.content, Paragraph) for part in laid.parts)
    parts = _moved(laid, (width - laid.width) / 2, 0)
    return _Laid(parts, width, laid.height, None if only_text else laid.baseline, width)


def _row(items: Sequence[_Laid]) -> _Laid:
    standing = [(item.baseline, item.height) for item in items if item.baseline is not None]
    above = max((baseline for baseline, _ in standing), default=0)
    below = max((height - baseline for baseline, height in standing), default=0)
    height = max(above + below, *(item.height for item in items))
    baseline = above + (height - above - below) / 2
    parts: list[Part] = []
    x = 0.0
    for item in items:
        parts += _moved(
            item, x, (height - item.height) / 2 if item.baseline is None else baseline - item.baseline
        )
        x += item.width + GAP
    tex_width = sum(item.tex_width for item in items)
    return _Laid(tuple(parts), x - GAP, height, baseline if standing else None, tex_width)


def _column(rows: Sequence[_Laid], width: float) -> _Laid:
    """Rows centred under one another, in at least `width`."""
    width = max([width, *(row.width for row in rows)])
    parts: list[Part] = []
    y = 0.0
    for row in rows:
        parts += _moved(row, (width - row.width) / 2, y)
        y += row.height + GAP
    height = max(0, y - GAP)
    return _Laid(tuple(parts), width, height, height, max((row.tex_width for row in rows), default=0))


def _length(value: float | None) -> float | None:
    return abs(value) if value and boxes.LEAST_SIDE <= abs(value) <= MAX_LENGTH else None


def _fit(
    width: float, height: float, to_width: float | None, to_height: float | None, scale: float
) -> tuple[float, float]:
    """The factors across and down. With one side given, the other follows it."""
    to_width, to_height = _length(to_width), _length(to_height)
    across = to_width / width if to_width and width else None
    down = to_height / height if to_height and height else None
    scale = abs(scale) if scale and math.isfinite(scale) else 1
    return (across or down or 1) * scale, (down or across or 1) * scale


def _moved(laid: _Laid, x: float, y: float) -> tuple[Part, ...]:
    return tuple(replace(part, box=boxes.moved(part.box, x, y)) for part in laid.parts)


def _scaled(laid: _Laid, across: float, down: float) -> _Laid:
    parts = tuple(
        replace(part, box=boxes.scaled(part.box, across, down), scale=part.scale * min(across, down))
        for part in laid.parts
    )
    baseline = None if laid.baseline is None else laid.baseline * down
    return _Laid(parts, laid.width * across, laid.height * down, baseline, laid.tex_width * across)


def _turned(laid: _Laid, angle: float) -> _Laid:
    if angle % 360 == 0:
        return laid
    room = boxes.turned((0, 0, laid.width, laid.height), angle)
    parts = tuple(
        replace(
            part, box=boxes.moved(boxes.turned(part.box, angle), -room[0], -room[1]), angle=part.angle + angle
        )
        for part in laid.parts
    )
    width, height = boxes.size(room)
    return _Laid(parts, width, height, height, width)
