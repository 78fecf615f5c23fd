"""From a chart's pixels to a table of its final values, as a pipeline in front of a text model would do it.

OCR gives the words. Tick labels then give the scale, the swatch beside a name its colour, and the last mark of that
colour its value. It is told nothing of the scene but the chart's type, and its mistakes are kept and graded.
"""

import io
import re
from functools import cache
from importlib.metadata import distribution
from typing import Any

import cv2
import numpy as np
from msgspec import Struct
from numpy.typing import NDArray
from PIL import Image
from scipy import stats

from chartmine.twins.tables.scenes import Chart, Scene
from chartmine.twins.tables.wording import Entry, Sheet
from qa_generation.answers import plain

_Pixels = NDArray[np.uint8]
_MODELS = {
    "Det": "PP-OCRv6_det_small.onnx",
    "Cls": "ch_ppocr_mobile_v2.0_cls_mobile.onnx",
    "Rec": "PP-OCRv6_rec_small.onnx",
}
_TICK = re.compile(r"-?\d+(?:\.\d+)?")
_UNIT = re.compile(r"\((.+)\)\s*$")
_INK = 80
"""Of 255: the brightest channel of an axis line."""
_VIVID = 60
"""Of 255: the least spread between the channels of a series' colour. Text and grid lines have none."""
_SOLID = np.ones((3, 3), np.uint8)
"""A series' colour fills this somewhere, and the blend at a mark's edge does not."""
_MARKER_PIXELS = 9
_BELOW_AXIS_PIXELS = 62
"""Tick labels and the axis title end within this. Words further down are the caption."""


class Word(Struct, frozen=True):
    text: str
    box: tuple[int, int, int, int]
    """Left, top, right and bottom."""
    confidence: float


class Transcript(Struct, frozen=True):
    words: tuple[Word, ...]
    """As the OCR library gave them."""
    sheet: Sheet


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    # With the paths of the models that it ships, the library fetches nothing. One thread gives the same sums.
    folder = distribution("rapidocr").locate_file("rapidocr/models")
    params: dict[str, Any] = {f"{part}.model_path": f"{folder}/{name}" for part, name in _MODELS.items()}
    params |= {"Global.log_level": "critical", "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    return RapidOCR(params=params | {"Det.limit_side_len": 32})


def _words(pixels: _Pixels, left: int = 0, top: int = 0) -> list[Word]:
    found = _engine()(np.ascontiguousarray(pixels), use_cls=False)
    if not getattr(found, "txts", None):
        return []
    words = []
    for text, corners, score in zip(found.txts, found.boxes, found.scores, strict=True):
        (x0, y0), (x1, y1) = corners.min(axis=0), corners.max(axis=0)
        box = (int(x0) + left, int(y0) + top, int(x1) + left, int(y1) + top)
        words.append(Word(text.strip().replace("−", "-"), box, round(float(score), 3)))
    return words


def _frame(pixels: _Pixels) -> tuple[int, int, int]:
    """The value axis is the longest upright line of ink: its place, top and bottom."""
    ink = pixels.max(axis=2) < _INK
    left = int(ink.sum(axis=0).argmax())
    rows = np.flatnonzero(ink[:, left])
    longest = max(np.split(rows, np.flatnonzero(np.diff(rows) > 2) + 1), key=len)
    return (left, int(longest[0]), int(longest[-1])) if longest.size else (0, 0, 0)


def _scale(words: list[Word], pixels: _Pixels, left: int) -> tuple[float, float] | None:
    """Slope and intercept from a row to a value. Each label is tied to its tick, and a misread one is outvoted."""
    marks = np.flatnonzero(pixels[:, left - 3].max(axis=1) < 2 * _INK)
    labels = [one for one in words if one.box[0] < left and _TICK.fullmatch(one.text)]
    ticks = {
        float(marks[np.abs(marks - (one.box[1] + one.box[3]) / 2).argmin()]): float(one.text)
        for one in (labels if marks.size else ())
    }
    if len(ticks) < 2:
        return None
    fit = stats.siegelslopes(list(ticks.values()), list(ticks))
    return float(fit.slope), float(fit.intercept)


def _masks(pixels: _Pixels) -> dict[str, NDArray[np.bool_]]:
    packed = pixels.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1])
    colours, counts = np.unique(packed[np.ptp(pixels, axis=2) >= _VIVID], return_counts=True)
    masks = {f"#{colour:06x}": packed == colour for colour in colours[counts >= _MARKER_PIXELS**2 // 2]}
    return {name: mask for name, mask in masks.items() if cv2.erode(mask.astype(np.uint8), _SOLID).any()}


def _final(mask: NDArray[np.bool_], chart: Chart, slope: float, intercept: float) -> float:
    """The middle of the last marker, or the end of the last bar that is further from zero."""
    last = int(np.flatnonzero(mask.any(axis=0))[-1])
    rows = np.flatnonzero(mask[:, last - 1 : last + 1].any(axis=1))
    ends = [slope * row + intercept for row in (rows[0] - 0.5, rows[-1] + 0.5)]
    value = max(ends, key=abs) if chart == "bar" else sum(ends) / 2
    # To the power of ten above a pixel's worth.
    return round(float(value), -int(np.floor(np.log10(abs(slope) or 1))) - 1) + 0.0


def _name(swatch: NDArray[np.bool_], words: list[Word]) -> str | None:
    rows, columns = np.nonzero(swatch)
    if not rows.size:
        return None
    beside = [one for one in words if one.box[1] <= rows.mean() <= one.box[3] and one.box[0] > columns.mean()]
    return min(beside, key=lambda one: one.box[0]).text if beside else None


def transcribe(image: bytes, chart: Chart) -> Transcript:
    pixels = np.asarray(Image.open(io.BytesIO(image)).convert("RGB"))
    left, top, bottom = _frame(pixels)
    masks = _masks(pixels)
    # Swatches would be read as dashes, and join the names around them.
    bare = np.where((np.ptp(pixels, axis=2) >= _VIVID // 4)[..., None], np.uint8(255), pixels)
    words = _words(bare)
    upright = _words(np.rot90(bare[:, :left], -1)) if left else []
    scale = _scale(words, pixels, left)
    entries = []
    for colour, mask in masks.items():
        plot, swatch = mask[top : bottom + 1], mask[:top]
        value = (
            _final(mask & (np.arange(len(mask)) >= top)[:, None], chart, *scale)
            if scale and plot.any()
            else None
        )
        rows, columns = np.nonzero(swatch)
        place = (int(columns.mean()) // 20, int(rows.mean())) if rows.size else (0, 0)
        entries.append((place, Entry(_name(swatch, words), value, colour)))
    units = [match[1] for one in upright if (match := _UNIT.search(one.text))]
    note = " ".join(one.text for one in words if one.box[1] > bottom + _BELOW_AXIS_PIXELS)
    ordered = tuple(entry for _, entry in sorted(entries, key=lambda one: one[0]))
    return Transcript((*words, *upright), Sheet(ordered, units[0] if units else "", note or None))


def grade(sheet: Sheet, scene: Scene) -> dict[str, bool]:
    """The pipeline by itself. Values count only under their own names, so a transposition fails."""

    def order(name: str | None, value: float | None) -> tuple[str, float]:
        return plain(name or ""), np.inf if value is None else value

    read = sorted(order(one.name, one.value) for one in sheet.entries)
    drawn = sorted(order(one.name, one.final) for one in scene.series)
    names = [name for name, _ in read] == [name for name, _ in drawn]
    return {
        "names": names,
        "values": names
        and all(abs(a[1] - b[1]) <= scene.tolerance for a, b in zip(read, drawn, strict=True)),
        "unit": sheet.unit == scene.topic.unit,
        "caption": plain(sheet.note or "") == plain(scene.caption or ""),
    }
