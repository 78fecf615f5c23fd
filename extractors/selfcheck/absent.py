"""Finds reported points at which the picture has no such ink. Lengths are in pixels."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from extractors.page.raster import FAINT, any_within
from extractors.redraw import Drawn, Points
from extractors.selfcheck.sheet import MAX_MARKER, Sheet
from storage.records.geometry import Box

REACH = 2
"""From a point to its ink."""
DASH_GAP = 12
"""A line that is missing for longer is gone. A shorter gap is a crossing, or lies between two dashes."""
SAME_COLOR = 24
"""Levels of 255, as a distance in RGB."""
SAME_HUE = 0.9
"""The cosine between the change that ink makes to its ground, and the change that the series' colour would."""


def absent_points(one: Drawn, drawn: Sequence[Drawn], frame: Box, sheet: Sheet) -> list[int]:
    series, places = one.series, sheet.pixels(one.spots)
    unsure = np.ones(len(places), bool)
    unsure[list(series.hidden)] = False
    if series.mark in ("bar", "histogram", "area", "box"):
        # The tip of a bar is an edge, unless the bar has no length or the tip is on the frame.
        start, end = sheet.pixels(frame)
        unsure &= np.array([value != 0 for _, value in series.points])
        unsure &= ((places > start + REACH) & (places < end - REACH)).all(axis=1)
        return np.flatnonzero(
            unsure & ~any_within(sheet.raster.contrast >= FAINT, places, REACH + 1)
        ).tolist()
    for reach in (1, REACH + 1):
        unsure[unsure] = ~_shows(series.color, places[unsure], reach, sheet)
    if unsure.any():
        unsure &= ~_in_markers(series.color, places, unsure, sheet)
    if one.line is not None and unsure.any():
        unsure[unsure] = ~_shows(series.color, places[unsure], DASH_GAP // 2 + REACH, sheet)
    if unsure.any() and series.mark == "scatter":
        # Translucent markers mix where they overlap, into colours that tell nothing.
        crowd = sheet.trace(other for other in drawn if other is not one).view(bool)
        unsure &= ~(any_within(crowd, places, 2 * REACH) & _is_translucent(series.color, sheet))
    return np.flatnonzero(unsure).tolist()


def _is_translucent(color: str | None, sheet: Sheet) -> bool:
    return any(
        shape.fill and shape.fill.color == color and shape.fill.alpha < 1 for shape in sheet.page.shapes
    )


def _in_markers(
    color: str | None, places: Points, asked: NDArray[np.bool_], sheet: Sheet
) -> NDArray[np.bool_]:
    """A hollow marker has its ink at its rim."""
    found = np.zeros(len(places), bool)
    small = (sheet.sides > 2 * REACH) & (sheet.sides <= MAX_MARKER)
    sizes = np.ceil(sheet.sides / 4).astype(int) * 2
    for radius in np.unique(sizes[small]).tolist():
        centres = sheet.blank()
        sheet.dot(centres, sheet.middles[small & (sizes == radius)] / sheet.raster.scale)
        inside = asked & ~found & any_within(centres.view(bool), places, 1 + radius / 3)
        found[inside] = _shows(color, places[inside], radius + 1, sheet)
    return found


def _shows(color: str | None, places: Points, reach: int, sheet: Sheet) -> NDArray[np.bool_]:
    """Whether ink of this colour, perhaps thin or translucent, is in the square around each place."""
    if not len(places):
        return np.zeros(0, bool)
    if color is None:
        return any_within(sheet.raster.contrast >= FAINT, places, reach)
    pixels = sheet.raster.pixels
    height, width = pixels.shape[:2]
    xs, ys = np.clip(places, 0, (width - 1, height - 1)).astype(int).T
    cells, back = np.unique(ys * width + xs, return_inverse=True)
    steps = np.arange(-reach, reach + 1)
    wanted = np.array(list(bytes.fromhex(color[1:])), np.float32)
    found = []
    for batch in np.array_split(cells, 1 + len(cells) * len(steps) ** 2 // 500_000):
        rows = np.clip(batch[:, None, None] // width + steps[:, None], 0, height - 1)
        columns = np.clip(batch[:, None, None] % width + steps, 0, width - 1)
        found.append(_holds(pixels[rows, columns, :3].reshape(len(batch), -1, 3).astype(np.float32), wanted))
    return np.concatenate(found)[back]


def _holds(windows: NDArray[np.float32], color: NDArray[np.float32]) -> NDArray[np.bool_]:
    apart = ((windows - color) ** 2).sum(axis=2)
    found: NDArray[np.bool_] = apart.min(axis=1) <= SAME_COLOR**2
    if not found.all():
        found[~found] = _tinted(windows[~found], apart[~found], color)
    return found


def _tinted(
    windows: NDArray[np.float32], apart: NDArray[np.float32], color: NDArray[np.float32]
) -> NDArray[np.bool_]:
    """The ground under the ink is taken to be the window's least or its most usual distant colour, or white."""
    found = np.zeros(len(windows), bool)
    ranks, rows = np.argsort(apart, axis=1, kind="stable"), np.arange(len(windows))
    for ground in (
        windows[rows, ranks[:, -1]],
        windows[rows, ranks[:, ranks.shape[1] * 2 // 3]],
        np.full((1, 3), 255),
    ):
        change, full = windows - ground[:, None], (color - ground)[:, None]
        size = np.sqrt((change**2).sum(axis=2))
        towards = (change * full).sum(axis=2) > SAME_HUE * size * np.sqrt((full**2).sum(axis=2))
        found |= (towards & (size >= FAINT)).any(axis=1)
    return found
