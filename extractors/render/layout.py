"""Places a figure's graphics and text in rows, as TeX's boxes would. All lengths are in points."""

import math
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from extractors.outline import Block, Break, Drawing, Flush, Grid, Item, Label, Picture, Space
from extractors.render import boxes, rows
from extractors.render.grid import grid
from extractors.render.records import Extent
from extractors.render.rows import Laid, Part
from extractors.render.text import wrap

__all__ = ["Part", "angles", "lay_out"]

OVERFULL = 1.02
"""Of a block's width. Where rows wrap, one may run this wide, since our widths are not TeX's to the point."""
ONE_ROW = 1.1
"""Of a block's width. Items no wider than this in all were meant as one row, not a row and a leftover."""
LOOSEST_LINE = 140
"""Points. TeX leaves no more of a justified line in a float empty: it lets the next box stick out instead."""
STICKING_OUT = 1.25
"""Of a block's width. No author would leave a wider row, so its block must be centred in a way we missed."""
LEAST_TEXT_WIDTH = 60
"""Points. A subcaption under a narrower graphic wraps at this width instead."""
MAX_TEXT_WIDTH = 470
"""Points. Text wraps here, at about a page's line, where no block gives a width."""
MAX_LENGTH = 16384
"""Points. TeX has no longer length, so a longer one is a misreading and is ignored."""
MAX_SPACE = 800
"""Points. Space or a lift of more than a page is a misreading too."""

_MISSING = Extent((0, 0, 120, 90), (0, 0, 120, 90))
"""Stands in for a graphic that was not rendered, so that the others keep their rows."""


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


def _block(block: Block, extents: _Extents) -> Laid:
    width = _length(block.width)
    subcaption = (block.subcaption or "").strip()
    stack = list(_stack(_flow(block, width, extents), width))
    laid = body = rows.column(stack, width or 0, "center" if subcaption else block.flush)
    if subcaption:
        laid = rows.column([body, _text(subcaption, max(body.width, LEAST_TEXT_WIDTH))], body.width)
    # Space before the first row, even none, is the idiom for lining up tops.
    top = stack[0].baseline if stack and isinstance(stack[0], Laid) else 0
    baseline = {"top": top, "center": body.height / 2, "bottom": body.baseline}[block.align]
    laid = replace(laid, baseline=baseline, tex_width=width or body.tex_width)
    across, down = _fit(laid.tex_width, laid.height, block.fit_width, block.fit_height, block.scale)
    laid = rows.turned(rows.scaled(laid, across, down), block.angle)
    if laid.is_text and any(part.angle % 180 for part in laid.parts):
        # Authors centre a turned label with space that suits their font, not ours.
        return replace(laid, baseline=None)
    return laid if laid.baseline is None else replace(laid, baseline=laid.baseline + _bounded(block.lift))


def _flow(block: Block, width: float | None, extents: _Extents) -> Iterator[list[Laid | Space]]:
    run: list[Laid | Space] = []
    for item in (*block.items, Break()):
        if isinstance(item, Break):
            yield from _wrapped(run, width) if width and _wraps(run, width, block.flush) else [run]
            run = []
        elif isinstance(item, Space):
            run.append(Space(_bounded(item.across), _bounded(item.down), item.fills))
        else:
            run.append(_item(item, width, extents))


def _wraps(run: Sequence[Laid | Space], width: float, flush: Flush) -> bool:
    whole = rows.natural_width(run)
    if whole <= width * ONE_ROW:
        return False
    is_justified = flush == "left" and not any(isinstance(item, Space) and item.fills for item in run)
    left_empty = width - rows.natural_width(next(_wrapped(run, width)))
    return not (is_justified and left_empty > LOOSEST_LINE and whole <= width * STICKING_OUT)


def _wrapped(run: Sequence[Laid | Space], width: float) -> Iterator[list[Laid | Space]]:
    """Space across is dropped where a row wraps."""
    row: list[Laid | Space] = []
    waiting: list[Space] = []
    for item in run:
        if isinstance(item, Space):
            waiting.append(item)
            continue
        if row and rows.natural_width([*row, *waiting, item]) > width * OVERFULL:
            yield [*row, *(Space(down=space.down) for space in waiting)]
            row, waiting = [], []
        row, waiting = [*row, *waiting, item], []
    yield [*row, *waiting]


def _stack(lines: Iterable[list[Laid | Space]], width: float | None) -> Iterator[Laid | Space]:
    """Rows, and the space between them."""
    for line in lines:
        filled = [index for index, item in enumerate(line) if isinstance(item, Laid)]
        start = filled[0] if filled else len(line)
        yield from (item for item in line[:start] if isinstance(item, Space) and _is_vertical(item))
        if filled:
            last = line[-1]  # TeX drops the space that ends a paragraph.
            yield rows.row(line[:-1] if isinstance(last, Space) and width else line, width)
            yield from (item for item in line[start:] if isinstance(item, Space) and item.down)


def _is_vertical(space: Space) -> bool:
    return not (space.across or space.fills)


def _item(item: Picture | Drawing | Label | Block | Grid, width: float | None, extents: _Extents) -> Laid:
    if isinstance(item, Block):
        return _block(item, extents)
    if isinstance(item, Grid):
        return grid([[(cell, _block(cell.content, extents)) for cell in row] for row in item.rows if row])
    if isinstance(item, Label):
        if item.angle % 180:
            return replace(rows.turned(_text(item.text, MAX_TEXT_WIDTH), item.angle), baseline=None)
        return _text(item.text, width or MAX_TEXT_WIDTH)
    index, extent = next(extents)
    laid = _graphic(index, extent or _MISSING, item if isinstance(item, Picture) else Picture(""))
    return laid if extent else replace(laid, parts=())


def _graphic(index: int, extent: Extent, picture: Picture) -> Laid:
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
    return Laid((part,), *boxes.size(room), baseline=frame[3] - room[1], tex_width=boxes.size(frame)[0])


def _text(text: str, width: float) -> Laid:
    paragraph = wrap(text, width)
    parts = (Part(paragraph, (0, 0, paragraph.width, paragraph.height)),) if paragraph.lines else ()
    return Laid(parts, paragraph.width, paragraph.height, paragraph.height, min(paragraph.width, width))


def _bounded(length: float) -> float:
    return length if abs(length) <= MAX_SPACE else 0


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
