"""Boxes of graphics and text, set side by side and under one another. All lengths are in points."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from extractors.outline import Flush, Space
from extractors.render import boxes
from extractors.render.text import Paragraph
from storage.records.geometry import Box

GAP = 4
"""Points between neighbours, and between rows, where the author asks for no space."""
LEAST_GAP = 1.5
"""Points left between the ink of neighbours that negative space draws together, so that neither is hidden."""

_SLACK_BEFORE = {"left": 0, "center": 0.5, "right": 1}


class Part(Struct, frozen=True):
    content: int | Paragraph
    """A graphic, by its index in the figure, or text."""
    box: Box
    angle: float = 0
    """Of text, anticlockwise. A graphic's pixels are already turned."""
    scale: float = 1
    """Of text."""


class Laid(Struct, frozen=True):
    """Parts placed from the top left of a box."""

    parts: tuple[Part, ...]
    width: float
    height: float
    baseline: float | None
    """From the top. None centres the box in its row."""
    tex_width: float
    """Its width without our gaps and spills. This decides where rows wrap."""

    @property
    def is_text(self) -> bool:
        return all(isinstance(part.content, Paragraph) for part in self.parts)


def natural_width(items: Sequence[Laid | Space]) -> float:
    return sum(item.across if isinstance(item, Space) else item.tex_width for item in items)


def row(items: Sequence[Laid | Space], width: float | None = None) -> Laid:
    """Filling spaces widen it to `width`."""
    laid = [item for item in items if isinstance(item, Laid)]
    standing = [(item.baseline, item.height) for item in laid if item.baseline is not None]
    above = max((baseline for baseline, _ in standing), default=0)
    below = max((height - baseline for baseline, height in standing), default=0)
    height = max([above + below, *(item.height for item in laid)])
    baseline = above + (height - above - below) / 2
    fills = sum(isinstance(item, Space) and item.fills for item in items)
    fill = max(0, (width or 0) - natural_width(items)) / max(fills, 1)
    parts: list[Part] = []
    x, space, gap = 0.0, 0.0, 0
    for item in items:
        if isinstance(item, Space):
            space += item.across + fill * item.fills
            continue
        y = (height - item.height) / 2 if item.baseline is None else baseline - item.baseline
        x = _clear_of(parts, item, x + (space if space < 0 else max(space, gap)), 0)
        parts += moved(item, x, y)
        x, space, gap = x + item.width, 0, GAP
    return Laid(tuple(parts), max(0, x + space), height, baseline if standing else None, natural_width(items))


def column(rows: Sequence[Laid | Space], width: float, flush: Flush = "center") -> Laid:
    """Rows under one another, in at least `width`. Its baseline is that of its last row."""
    laid = [item for item in rows if isinstance(item, Laid)]
    width = max([width, *(item.width for item in laid)])
    parts: list[Part] = []
    y, baseline, gap = 0.0, 0.0, 0
    for item in rows:
        if isinstance(item, Space):
            y += item.down
            continue
        y = _clear_of(parts, item, y + gap, 1)
        parts += moved(item, (width - item.width) * _SLACK_BEFORE[flush], y)
        baseline = y + (item.height if item.baseline is None else item.baseline)
        y, gap = y + item.height, GAP
    height = max([0, y, *(part.box[3] for part in parts)])
    return Laid(tuple(parts), width, height, baseline, max((item.tex_width for item in laid), default=0))


def _clear_of(placed: Sequence[Part], item: Laid, start: float, axis: Literal[0, 1]) -> float:
    """The first place from `start` at which `item` lies wholly beyond what is placed."""
    if not placed or not item.parts:
        return max(start, 0)
    reached = max(part.box[axis + 2] for part in placed)
    return max(start, reached + LEAST_GAP - min(part.box[axis] for part in item.parts))


def enclosed(laid: Laid) -> Laid:
    """Widened to hold all its ink, which negative space may have left outside."""
    return replace(laid, width=max([laid.width, *(part.box[2] for part in laid.parts)]))


def moved(laid: Laid, x: float, y: float) -> tuple[Part, ...]:
    return tuple(replace(part, box=boxes.moved(part.box, x, y)) for part in laid.parts)


def scaled(laid: Laid, across: float, down: float) -> Laid:
    parts = tuple(
        replace(part, box=boxes.scaled(part.box, across, down), scale=part.scale * min(across, down))
        for part in laid.parts
    )
    baseline = None if laid.baseline is None else laid.baseline * down
    return Laid(parts, laid.width * across, laid.height * down, baseline, laid.tex_width * across)


def turned(laid: Laid, angle: float) -> Laid:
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
    return Laid(parts, width, height, height, width)
