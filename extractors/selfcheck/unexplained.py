"""Finds ink in a plot area that nothing explains. Ink is where the colour changes. Lengths are in pixels.

The redrawn values explain the ink along them. Texts, legends, rules and annotations explain their own, by where
the page model has them. Shapes that look like data explain nothing, whatever the readers made of them.
"""

from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from extractors.page import Shape, boxes
from extractors.page.raster import any_within
from extractors.redraw import Drawn, Points
from extractors.selfcheck.sheet import MAX_MARKER, Mask, Sheet, grown
from storage.records.geometry import Box

INK = 28
"""Levels of 255 between neighbouring pixels."""
SLACK = 2
"""Around everything that is drawn, for smoothing and rounding."""
FRAME = 3
"""The strip inside the frame that its own line takes."""
MIN_BLOT = 14
"""Pixels of unexplained ink that hang together. Fewer are a speck or the tail of a letter."""
MITRE_LIMIT = 10
"""Half widths. PDF's default: a longer spike is cut off."""
TEXT_MARGIN = 0.45
"""Ems around a text's box, for descenders, brackets and scripts."""
MIN_CURVE = 8
"""Points. An open line with fewer may be an arrow or a bracket."""
MIN_MARKERS = 6
"""Small shapes that are alike. Fewer may be arrowheads or highlights."""


def has_unexplained_ink(
    drawn: Sequence[Drawn], frame: Box, sheet: Sheet, legends: Sequence[Box], others: Sequence[Box]
) -> bool:
    """`others` are the plot areas of the other panels. Where two overlap, the ink may be of either."""
    ink, inner = sheet.blank(), sheet.window(frame, -FRAME)
    ink[inner] = sheet.raster.contrast[inner] >= INK
    for box in (*legends, *(box for box in others if boxes.meets(box, frame))):
        ink[sheet.window(box, SLACK + 1)] = 0
    for text in sheet.page.texts:
        if boxes.meets(text.box, frame, text.size):
            ink[sheet.window(text.box, TEXT_MARGIN * text.size * sheet.scale + 1)] = 0
    trace, present = sheet.trace(drawn), sheet.within(frame)
    filled = sheet.blank()
    sheet.fill(filled, (region for one in drawn for region in one.regions))
    # A step's last level runs on, by a length that is not reported.
    ends = (one.spots[-1] for one in drawn if one.series.mark == "step")
    sheet.stroke(filled, [[(x, y), (frame[2], y)] for x, y in ends], 1)
    lines = [
        i for i in np.flatnonzero(present & (sheet.sides > MAX_MARKER)) if _is_curve(sheet.page.shapes[i])
    ]
    width = min(sheet.widths[lines].max(initial=1), MAX_MARKER)
    for line in (one.line for one in drawn if one.line is not None and width > SLACK):
        cv2.polylines(filled, list(_mitres(sheet.pixels(line), width).astype(np.int32)), False, (1,))
    ink &= ~grown(trace | filled, SLACK + width / 2)
    if not _has_blot(ink[inner]):
        return False
    reach = np.where(sheet.sides <= MAX_MARKER, 1 + sheet.sides / 5, 0)
    markers = present & (reach > 0) & any_within(trace.view(bool), sheet.middles, reach)
    ink &= ~_markers(np.flatnonzero(markers).tolist(), sheet)
    ink &= ~_asides(np.flatnonzero(present & ~markers).tolist(), frame, sheet, ink)
    return _has_blot(ink[inner])


def _mitres(line: Points, width: float) -> Points:
    """The spike that a pen of this width draws past each sharp corner, as its two ends."""
    steps = np.diff(line, axis=0)
    steps /= np.maximum(np.hypot(*steps.T), 1e-9)[:, None]
    outward = (steps[:-1] - steps[1:]) / 2
    sines = np.sqrt(np.maximum(1 - (outward**2).sum(axis=1), 0))
    sharp = (sines > 1 / MITRE_LIMIT) & (sines < 0.5)
    corners = line[1:-1][sharp]
    return np.stack([corners, corners + outward[sharp] * (width / 2 / sines[sharp])[:, None]], axis=1)


def _has_blot(ink: Mask) -> bool:
    if np.count_nonzero(ink) < MIN_BLOT:
        return False
    left, top, width, height = cv2.boundingRect(ink)
    ink = ink[top : top + height, left : left + width]
    return bool(cv2.connectedComponentsWithStats(ink)[2][1:, cv2.CC_STAT_AREA].max() >= MIN_BLOT)


def _is_curve(shape: Shape) -> bool:
    return len(shape.points) > 2 and not shape.fill and not shape.closed


def _markers(indexes: list[int], sheet: Sheet) -> Mask:
    mask = sheet.blank()
    margins = sheet.widths[indexes, None] + SLACK
    corners = np.maximum(sheet.boxes[indexes] + margins * (-1, -1, 1, 1), 0).astype(int)
    for left, top, right, bottom in corners.tolist():
        mask[top : bottom + 1, left : right + 1] = 1
    return mask


def _asides(indexes: list[int], frame: Box, sheet: Sheet, ink: Mask) -> Mask:
    """The ink of the shapes that do not look like data."""
    shapes, mask = sheet.page.shapes, sheet.blank()

    def look(index: int) -> object:
        shape = shapes[index]
        return shape.fill, shape.stroke, len(shape.points), round(sheet.sides[index])

    small = {i for i in indexes if sheet.sides[i] <= MAX_MARKER and (shapes[i].closed or shapes[i].fill)}
    # Thin ones are tick marks, or the dashes of a grid line.
    small = {i for i in small if min(sheet.boxes[i, 2:] - sheet.boxes[i, :2]) > sheet.sides[i] / 2}
    # Those that a legend or a text stands on have no ink left.
    inked = any_within(ink.view(bool), sheet.middles, sheet.sides / 2)
    alike = Counter(look(i) for i in small if inked[i])
    by_width: dict[int, list[tuple[tuple[float, float], ...]]] = {}
    for index in indexes:
        shape = shapes[index]
        if (index in small and alike[look(index)] >= MIN_MARKERS) or _is_data_line(shape, frame):
            continue
        outline = (*shape.points, shape.points[0]) if shape.closed or shape.fill else shape.points
        by_width.setdefault(round(sheet.widths[index]), []).append(outline)
        if shape.fill and shape.fill.pattern:
            sheet.fill(mask, [shape.points])
    for width, outlines in by_width.items():
        sheet.stroke(mask, outlines, width)
    return grown(mask, SLACK + 1)


def _is_data_line(shape: Shape, frame: Box) -> bool:
    if not _is_curve(shape) or len(shape.points) < MIN_CURVE or shape.curved:
        return False
    # A level or a diagonal for reference may be drawn through many points.
    points = np.array(shape.points)
    (dx, dy), length = points[-1] - points[0], float(np.hypot(*(points[-1] - points[0])))
    straight = np.abs((points - points[0]) @ (dy, -dx)).max() <= 0.5 * length
    return not straight and boxes.longest_side(shape.box) > boxes.longest_side(frame) / 8
