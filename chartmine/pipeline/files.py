"""The read and classify stages for a graphics file outside any paper. Each function is one call to a worker."""

import io
from pathlib import Path

from msgspec import Struct

from chartmine.pipeline.read import RASTER
from classifiers.from_reading import chart_types_of, kind_of
from extractors.overlay import draw_overlay
from extractors.reading import read_graphics
from extractors.render import RenderedGraphic, load_file
from storage.records.figures import Kind
from storage.records.reading import Reading


class FileReading(Struct, frozen=True):
    reading: Reading
    overlay: bytes | None
    """A PNG."""


class FileClass(Struct, frozen=True):
    kind: Kind
    confidence: float
    chart_types: tuple[str, ...] = ()


def _reading(graphic: RenderedGraphic) -> Reading:
    return read_graphics([(graphic.pdf, graphic.view)])[0] if graphic.pdf and graphic.view else RASTER


def read_file(path: Path, overlay: bool) -> FileReading:
    graphic = load_file(path)
    reading = _reading(graphic)
    if not (overlay and graphic.pdf and graphic.view):
        return FileReading(reading, None)
    png = io.BytesIO()
    draw_overlay(graphic.pdf, graphic.view, reading).save(png, "PNG")
    return FileReading(reading, png.getvalue())


def classify_file(path: Path, encoder: Path) -> FileClass:
    from classifiers.head import classify

    graphic = load_file(path)
    reading = _reading(graphic)
    if kind := kind_of(reading):
        return FileClass(kind, 1.0, chart_types_of(reading))
    verdict = classify(graphic.image.data, encoder)
    return FileClass(verdict.kind, verdict.confidence)
