"""The read and classify stages for a graphics file outside any paper."""

import io
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from chartmine.pipeline.read import RASTER
from chartmine.pipeline.workers import Workers
from classifiers.from_reading import joint_types, kind_of
from extractors.overlay import draw_overlay
from extractors.reading import read_graphics
from extractors.render import NotVector, load_file, vector_pdf
from storage.records.failures import Cause, Refusal
from storage.records.figures import Kind
from storage.records.geometry import PageView
from storage.records.reading import Reading

if TYPE_CHECKING:
    from classifiers.head import Head


class FileReading(Struct, frozen=True):
    reading: Reading
    overlay: bytes | None
    """A PNG."""


class FileClass(Struct, frozen=True):
    kind: Kind
    confidence: float
    chart_types: tuple[str, ...]
    unsure: bool


def read_file(path: Path, overlay: bool) -> FileReading:
    """Raises `Refusal` for a damaged file. Boxes count from the corner of the file's own page."""
    try:
        pdf = vector_pdf(path)
    except NotVector:
        load_file(path)
        return FileReading(RASTER, None)
    (reading,) = read_graphics([(pdf, PageView())])
    if reading.reason == Cause.BAD_GRAPHIC:
        raise Refusal(Cause.BAD_GRAPHIC, reading.detail or "the file is damaged")
    if not overlay:
        return FileReading(reading, None)
    png = io.BytesIO()
    draw_overlay(pdf, PageView(), reading).save(png, "PNG")
    return FileReading(reading, png.getvalue())


def read_or_decline(path: Path, overlay: bool, workers: Workers) -> FileReading:
    """A sound file that is too much for the limits gives an abstention, like any other that cannot be read."""
    try:
        return workers.call(read_file, path, overlay)
    except Refusal as refusal:
        if refusal.problem.cause not in (Cause.OVER_LIMIT, Cause.TIMEOUT):
            raise
        return FileReading(Reading("abstained", refusal.problem.cause.value, detail=str(refusal)), None)


def classify_file(path: Path, encoder: Path, head: "Head") -> FileClass:
    from classifiers.head import classify

    graphic = load_file(path)
    reading = read_graphics([(graphic.pdf, graphic.view)])[0] if graphic.pdf and graphic.view else RASTER
    seen = classify(graphic.image.data, encoder, head)
    if kind := kind_of(reading):
        return FileClass(kind, 1.0, joint_types(reading, seen.chart_types), unsure=False)
    return FileClass(seen.kind, seen.confidence, seen.chart_types, seen.unsure)
