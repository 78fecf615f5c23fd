"""Arithmetic on boxes, with y pointing down."""

import math
from collections.abc import Iterable

from extractors.outline import Picture
from storage.records.failures import Cause, Refusal
from storage.records.geometry import Box

LEAST_SIDE = 0.01
"""Points. A box with a shorter side shows nothing."""


def size(box: Box) -> tuple[float, float]:
    return box[2] - box[0], box[3] - box[1]


def moved(box: Box, x: float, y: float) -> Box:
    return box[0] + x, box[1] + y, box[2] + x, box[3] + y


def scaled(box: Box, x: float, y: float) -> Box:
    return box[0] * x, box[1] * y, box[2] * x, box[3] * y


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def turned(box: Box, angle: float) -> Box:
    """The bounds of a box turned anticlockwise about the origin."""
    cos, sin = round(math.cos(math.radians(angle)), 12), round(math.sin(math.radians(angle)), 12)
    corners = [(x * cos + y * sin, y * cos - x * sin) for x in box[::2] for y in box[1::2]]
    return union((x, y, x, y) for x, y in corners)


def part_of(box: Box, part: Box, width: float, height: float) -> Box:
    """Where `part` of a `width` by `height` sheet lies when the sheet fills `box`."""
    across, down = size(box)
    return moved(scaled(part, across / width, down / height), box[0], box[1])


def frame_of(picture: Picture, width: float, height: float) -> Box:
    """What `trim` or `viewport` selects from a file of this size."""
    if picture.viewport:
        left, bottom, right, top = picture.viewport
        frame = left, height - top, right, height - bottom
    else:
        left, bottom, right, top = picture.trim or (0, 0, 0, 0)
        frame = left, top, width - right, height - bottom
    return _not_empty(frame)


def visible_part(picture: Picture, width: float, height: float) -> Box:
    """Without `clip`, TeX still prints what lies outside the frame."""
    left, top, right, bottom = frame_of(picture, width, height) if picture.clip else (0, 0, width, height)
    return _not_empty((max(left, 0), max(top, 0), min(right, width), min(bottom, height)))


def _not_empty(box: Box) -> Box:
    if not all(LEAST_SIDE <= side < math.inf for side in size(box)):
        raise Refusal(Cause.BAD_GRAPHIC, "nothing is left of it after trimming")
    return box
