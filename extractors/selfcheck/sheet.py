"""A rendered page with its shapes in pixels, and masks to draw on."""

from collections.abc import Iterable

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from extractors.page import Page
from extractors.page.model import Raster
from extractors.redraw import FAR, Drawn, Points
from storage.records.geometry import Box

Mask = NDArray[np.uint8]

MAX_MARKER = 44
"""Pixels across."""


class Sheet:
    def __init__(self, page: Page, raster: Raster) -> None:
        self.page, self.raster = page, raster
        self.scale = raster.scale[0]
        self.boxes = self.pixels([shape.box for shape in page.shapes]).reshape(-1, 4)
        self.widths = np.array([s.stroke.width * self.scale if s.stroke else 0 for s in page.shapes])
        self.middles = (self.boxes[:, :2] + self.boxes[:, 2:]) / 2
        self.sides = (self.boxes[:, 2:] - self.boxes[:, :2]).max(axis=1, initial=0)

    def pixels(self, points: ArrayLike) -> Points:
        # Unlike clip, these two also replace what is not a number.
        scaled = np.asarray(points, float).reshape(-1, 2) * self.raster.scale
        return np.asarray(np.fmin(np.fmax(scaled, -FAR), FAR))

    def blank(self) -> Mask:
        return np.zeros(self.raster.contrast.shape, np.uint8)

    def window(self, box: Box, margin: float) -> tuple[slice, slice]:
        """The rows and columns of a box that is grown by some pixels."""
        (left, top), (right, bottom) = self.pixels(box) + np.array([[-margin], [margin + 1]])
        return slice(max(int(top), 0), max(int(bottom), 0)), slice(max(int(left), 0), max(int(right), 0))

    def within(self, box: Box) -> NDArray[np.bool_]:
        """Which shapes reach into a box."""
        start, end = self.pixels(box)
        return np.asarray(((self.boxes[:, 2:] >= start) & (self.boxes[:, :2] <= end)).all(axis=1))

    def stroke(self, mask: Mask, lines: Iterable[ArrayLike], width: float, *, closed: bool = False) -> None:
        paths = [self.pixels(line).astype(np.int32) for line in lines]
        cv2.polylines(mask, paths, closed, (1,), min(max(round(width), 1), 255))

    def fill(self, mask: Mask, outlines: Iterable[ArrayLike]) -> None:
        for outline in outlines:
            cv2.fillPoly(mask, [self.pixels(outline).astype(np.int32)], (1,))

    def dot(self, mask: Mask, points: Points) -> None:
        places = self.pixels(points).astype(int)
        xs, ys = places[((places >= 0) & (places < mask.shape[::-1])).all(axis=1)].T
        mask[ys, xs] = 1

    def trace(self, drawn: Iterable[Drawn]) -> Mask:
        """Everything that was reported, one pixel wide."""
        mask = self.blank()
        for one in drawn:
            self.stroke(mask, [*one.struts, *([] if one.line is None else [one.line])], 1)
            self.stroke(mask, one.regions, 1, closed=True)
            self.dot(mask, one.spots if one.outliers is None else np.vstack([one.spots, one.outliers]))
        return mask


def grown(mask: Mask, reach: float) -> Mask:
    side = 2 * round(reach) + 1
    return np.asarray(cv2.dilate(mask, np.ones((side, side), np.uint8)), np.uint8)
