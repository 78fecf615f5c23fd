"""Finds grids of coloured cells with numbers on them: equal rectangles, or one picture."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from msgspec import Struct

from extractors.page import Shape, Text, boxes
from storage.records.geometry import Box

MIN_NUMBERS = 4
MIN_CELL = 4.0
"""Points. No number fits in a smaller cell."""
SAME_SIZE = 0.04
"""The share by which the cells of one grid may differ, when they are snapped to pixels."""
MAX_PITCH = 1.25
"""Cell sizes from one cell's middle to the next. Cells that are farther apart are in different grids."""
OFF_MIDDLE = 0.2
"""Of a cell's size, from its middle to that of its number."""
MIN_COLORS = 3
"""A table with striped rows or marked cells has fewer."""


class Grid(Struct, frozen=True):
    box: Box
    counts: tuple[int, int]
    """Columns and rows."""
    order: int
    """Of the first cell. Texts that were painted before it are not on it."""
    blank: frozenset[tuple[int, int]] = frozenset()
    """The cells that are not painted, as in the other half of a triangle."""

    def pitch(self, dimension: int) -> float:
        return boxes.extent(self.box, dimension) / self.counts[dimension]

    def place(self, value: float, dimension: int) -> float:
        """In cells, with whole numbers at their middles."""
        return (value - self.box[dimension]) / self.pitch(dimension) - 0.5

    def cell(self, column: int, row: int) -> Box:
        left, top = self.box[0] + column * self.pitch(0), self.box[1] + row * self.pitch(1)
        return left, top, left + self.pitch(0), top + self.pitch(1)


def picture_grid(box: Box, order: int, numbers: Sequence[Text]) -> Grid | None:
    """The coarsest division of a picture that has each of its numbers in the middle of a cell."""
    middles = np.array(
        [boxes.centre(t.box) for t in numbers if t.order > order and boxes.contains(box, t.box, 2)]
    )
    if len(middles) < MIN_NUMBERS:
        return None
    counts = []
    for dimension in (0, 1):
        size = boxes.extent(box, dimension)
        tried = np.arange(2, int(size / MIN_CELL) + 1)
        places = np.outer(tried, (middles[:, dimension] - box[dimension]) / size)
        fitting = tried[np.abs(places % 1 - 0.5).max(axis=1, initial=0) <= OFF_MIDDLE]
        if not len(fitting):
            return None
        counts.append(int(fitting[0]))
    return Grid(box, (counts[0], counts[1]), order)


def vector_grids(shapes: Sequence[Shape], numbers: Sequence[Text]) -> Iterator[Grid]:
    tiles = [s for s in shapes if s.rectangular and s.fill and min(*_size(s)) >= MIN_CELL]
    if len(tiles) < MIN_NUMBERS:
        return
    table = np.array([tile.box for tile in tiles])
    middles, sizes = (table[:, :2] + table[:, 2:]) / 2, table[:, 2:] - table[:, :2]
    free = np.ones(len(tiles), dtype=bool)
    for number in numbers:
        under = (np.abs(middles - boxes.centre(number.box)) <= OFF_MIDDLE * sizes).all(axis=1)
        seed = min(np.flatnonzero(under), key=lambda i: sizes[i].prod(), default=None)
        if seed is None or not free[seed]:
            continue
        equal = np.flatnonzero(
            free & (np.abs(sizes - sizes[seed]) <= SAME_SIZE * sizes[seed] + 0.5).all(axis=1)
        )
        group, free[seed] = [seed], False
        for member in group:
            touch = (np.abs(middles[equal] - middles[member]) <= MAX_PITCH * sizes[seed]).all(axis=1)
            group += list(more := equal[touch & free[equal]])
            free[more] = False
        if len(group) >= MIN_NUMBERS and (grid := _grid([tiles[i] for i in sorted(group)])):
            yield grid


def _size(shape: Shape) -> tuple[float, float]:
    return boxes.extent(shape.box, 0), boxes.extent(shape.box, 1)


def _grid(tiles: Sequence[Shape]) -> Grid | None:
    """None unless the tiles stand in rows and columns, and their colours vary along both."""
    middles = np.array([boxes.centre(tile.box) for tile in tiles])
    counts = [1 + int((np.diff(np.sort(middles[:, d])) > _size(tiles[0])[d] / 2).sum()) for d in (0, 1)]
    if min(counts) < 2:
        return None
    pitch = np.ptp(middles, axis=0) / (np.array(counts) - 1)
    places = (middles - middles.min(axis=0)) / pitch
    if np.abs(places - places.round()).max() > OFF_MIDDLE / 2:
        return None
    cells = [(column, row) for column, row in places.round().astype(int).tolist()]
    colors = {cell: tile.fill for cell, tile in zip(cells, tiles, strict=True)}
    for dimension in (0, 1):
        lines = defaultdict(set)
        for cell, color in colors.items():
            lines[cell[dimension]].add(color)
        if all(len(line) == 1 for line in lines.values()):
            return None
    if len(set(colors.values())) < MIN_COLORS:
        return None
    (left, top), (right, bottom) = (
        (middles.min(axis=0) - pitch / 2).tolist(),
        (middles.max(axis=0) + pitch / 2).tolist(),
    )
    blank = (
        frozenset((column, row) for column in range(counts[0]) for row in range(counts[1])) - colors.keys()
    )
    return Grid((left, top, right, bottom), (counts[0], counts[1]), tiles[0].order, frozenset(blank))
