"""Finds the slices and cells that the picture does not show as they were reported. No axis places these."""

from collections.abc import Sequence

import numpy as np

from extractors.charts.wedges import Wedge
from extractors.page import boxes
from extractors.page.raster import FAINT, any_within
from extractors.redraw import Points
from extractors.selfcheck.absent import REACH, SAME_COLOR
from extractors.selfcheck.sheet import Sheet
from extractors.selfcheck.unexplained import INK
from storage.records.reading import Series

RINGS = (0.45, 0.9)
"""Of the way from a pie's hole to its rim: where its colours are sampled."""
SAMPLES = 24
MIN_SHOWN = 0.7
"""The share of a slice's samples that must have its colour. Leader lines and outlines take a few."""
BORDER = 4
"""Pixels at each side of a slice that may be its outline's."""
CELL_MIDDLE = 0.25
"""Of a cell's smaller side: how far from its middle the number has ink."""


def absent_cells(series: Series, sheet: Sheet) -> list[int]:
    """Those whose number is too like the cell's colour to be read."""
    corners = sheet.pixels(series.boxes).reshape(-1, 2, 2)
    reach = CELL_MIDDLE * (corners[:, 1] - corners[:, 0]).min(axis=1)
    return np.flatnonzero(~any_within(sheet.raster.contrast >= INK, corners.mean(axis=1), reach)).tolist()


def absent_slices(series: Series, wedges: Sequence[Wedge], sheet: Sheet) -> list[int]:
    """Each slice is swept anew by its percentage. It must have one colour all the way, and then end."""
    absent = []
    for index, ((_, share), box) in enumerate(zip(series.points, series.boxes, strict=True)):
        wedge = next((one for one in wedges if boxes.same(one.shape.box, box, 0.5)), None)
        if wedge is None or not (_is_filled(wedge, 3.6 * share, sheet) and _ends(wedge, 3.6 * share, sheet)):
            absent.append(index)
    return absent


def _on_rings(wedge: Wedge, degrees: Points) -> Points:
    radii = wedge.hole + np.array(RINGS)[:, None, None] * (wedge.radius - wedge.hole)
    turns = np.radians(wedge.start + degrees)
    return np.asarray(wedge.centre + radii * np.column_stack([np.cos(turns), np.sin(turns)])).reshape(-1, 2)


def _ends(wedge: Wedge, sweep: float, sheet: Sheet) -> bool:
    end = sheet.pixels(_on_rings(wedge, np.array([sweep])))
    return bool(any_within(sheet.raster.contrast >= FAINT, end, REACH).all())


def _is_filled(wedge: Wedge, sweep: float, sheet: Sheet) -> bool:
    fill = wedge.shape.fill
    margin = float(np.degrees(BORDER / (wedge.radius * RINGS[0] * sheet.scale)))
    if not fill or not fill.color or fill.pattern or sweep <= 2 * margin:
        return True
    spots = _on_rings(wedge, np.linspace(margin, sweep - margin, SAMPLES))
    clear = [not any(boxes.holds(text.box, (x, y)) for text in sheet.page.texts) for x, y in spots.tolist()]
    height, width = sheet.raster.contrast.shape
    xs, ys = np.clip(sheet.pixels(spots[clear]), 0, (width - 1, height - 1)).astype(int).T
    seen = sheet.raster.pixels[ys, xs, :3].astype(float)
    if not len(seen):
        return True
    # What lies under a translucent slice is not known, so it only has to be even.
    wanted = np.array(list(bytes.fromhex(fill.color[1:]))) if fill.alpha == 1 else np.median(seen, axis=0)
    return bool((np.linalg.norm(seen - wanted, axis=1) <= SAME_COLOR).mean() >= MIN_SHOWN)
