"""Checks an edited graphic by its geometry and by PDFium's pixels. Each raises `UnfitError`."""

from collections.abc import Sequence
from itertools import combinations, product
from math import inf

import cv2
import numpy as np
from cv2.typing import MatLike
from numpy.typing import NDArray

from extractors.editing.changes import Changes, padded
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.editing.writing import rewritten
from extractors.page import boxes
from extractors.page.raster import FAINT
from extractors.pdf import open_page
from storage.records.geometry import Box

Pixels = NDArray[np.uint8]

PIXELS = 1400
"""Along the longer side."""
REACH = 0.6
"""Ems around a label's box in which its pixels lie."""
SLACK = 0.05
"""Ems by which a text may pass the edge of its room."""
WORD_GAP = 0.5
"""Ems. Texts that are nearer than this on a line look like one."""
STRONG = 90
"""Levels of 255. Text and data differ from their ground by more, and a pale grid by less."""
MORE_CONTACT = (1.25, 0.02)
"""New ink may touch other ink this many times as much as the old did, and by this many square ems more."""
CLEARANCE = 0.08
"""Ems. Ink nearer than this looks as if it touches."""
_AROUND = np.ones((3, 3), np.uint8)


def regions_of(changes: Changes) -> tuple[Box, ...]:
    labels = [padded(label.box, REACH * label.size) for label in changes.erased]
    return (*labels, *(padded(stamp.box, REACH * stamp.size) for stamp in changes.stamps), *changes.tinted)


def check_room(sheet: Sheet, changes: Changes) -> None:
    """What stuck out before may stick out as far again."""
    for stamp in changes.stamps:
        for room in filter(None, ((0.0, 0.0, *sheet.page.size), stamp.room)):
            before = [label.box for label in changes.erased if boxes.holds(room, boxes.centre(label.box))]
            if not boxes.contains(boxes.union([room, *before]), stamp.box, SLACK * stamp.size):
                raise UnfitError("no_room")
    if any(boxes.meets(a.box, b.box, -SLACK * a.size) for a, b in combinations(changes.stamps, 2)):
        raise UnfitError("overlap")
    old = [label.box for label in changes.erased if label.color]
    new = [stamp.box for stamp in changes.stamps if stamp.text]
    kept = [t.box for t in sheet.page.texts if not any(boxes.contains(box, t.box) for box in old)]
    em = max((stamp.size for stamp in changes.stamps), default=0)
    if _least_gap(new, kept) < min(_least_gap(old, kept), WORD_GAP * em) - SLACK * em:
        raise UnfitError("overlap")


def _least_gap(labels: Sequence[Box], others: Sequence[Box]) -> float:
    """From a label to a text that stands level with it."""
    pairs = (*combinations(labels, 2), *product(labels, others))
    return min((max(a[0] - b[2], b[0] - a[2]) for a, b in pairs if a[1] < b[3] and b[1] < a[3]), default=inf)


def check_pixels(sheet: Sheet, edited: bytes, changes: Changes) -> None:
    before, after = _render(sheet.pdf, sheet), _render(edited, sheet)
    scale = PIXELS / max(sheet.page.size)
    changed = _difference(before, after) >= FAINT
    allowed = _mask(regions_of(changes), scale, before)
    if changes.colors:
        # Where the channels agree the picture is grey, and no series' colour shows.
        allowed &= _grown(_difference(before, np.roll(before, 1, axis=2)) > 0, 1)
    if (changed & ~allowed).any():
        raise UnfitError("stray_pixels")
    if not changed.any():
        raise UnfitError("no_change")
    if changes.stamps:
        bare = _render(rewritten(sheet.pdf, sheet.view.page, sheet.tracer, Changes(changes.erased)), sheet)
        em = scale * max(stamp.size for stamp in changes.stamps)
        edges = _difference(cv2.dilate(bare, _AROUND), cv2.erode(bare, _AROUND)) >= STRONG
        near = _grown(edges, round(CLEARANCE * em))
        old, new = (int((near & (_difference(shown, bare) >= STRONG)).sum()) for shown in (before, after))
        if new > MORE_CONTACT[0] * old + MORE_CONTACT[1] * em**2:
            raise UnfitError("overlap")


def _render(pdf: bytes, sheet: Sheet) -> Pixels:
    with open_page(pdf, sheet.view) as page:
        bitmap = page.render(scale=PIXELS / max(sheet.page.size), may_draw_forms=False, draw_annots=False)
        return np.array(bitmap.to_numpy())


def _difference(one: MatLike, other: MatLike) -> Pixels:
    return np.asarray(np.maximum.reduce(cv2.split(cv2.absdiff(one, other))), np.uint8)


def _grown(mask: NDArray[np.bool_], by: int) -> NDArray[np.bool_]:
    return np.asarray(cv2.dilate(mask.view(np.uint8), np.ones((2 * by + 1,) * 2, np.uint8)) > 0)


def _mask(regions: Sequence[Box], scale: float, like: Pixels) -> NDArray[np.bool_]:
    mask = np.zeros(like.shape[:2], np.bool_)
    for region in regions:
        left, top, right, bottom = (max(round(edge), 0) for edge in padded(boxes.scaled(region, scale), 2))
        mask[top:bottom, left:right] = True
    return mask
