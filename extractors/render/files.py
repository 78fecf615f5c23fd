"""Sends a graphics file to its renderer, by its content: names in papers often lie."""

from pathlib import Path

from msgspec.structs import replace

from extractors.outline import Picture
from extractors.programs import MissingProgram
from extractors.render.poppler import poppler_tile
from extractors.render.postscript import DOS_EPS, postscript_to_pdf
from extractors.render.raster import raster_tile
from extractors.render.records import Tile
from extractors.render.vector import vector_tile
from storage.records.failures import Cause, Refusal

MAX_FILE_BYTES = 128 << 20
HEADER_BYTES = 1024
"""How far into a file the PostScript header may start."""

_RASTER_STARTS = (b"\x89PNG", b"\xff\xd8", b"GIF8", b"BM", b"II*\0", b"MM\0*", b"RIFF")


class NotVector(Refusal):
    """The file may still be a sound raster image."""


def file_pdf(path: Path) -> bytes:
    """A PDF's own bytes, or PostScript converted."""
    pdf = as_pdf(read_graphic(path), None)
    if pdf is None:
        raise NotVector(Cause.BAD_GRAPHIC, "not a PDF, EPS or PostScript file")
    return pdf


def picture_tile(picture: Picture, root: Path, scratch: Path | None) -> Tile:
    data = read_graphic(root / picture.file)
    pdf = as_pdf(data, scratch)
    tile = raster_tile(data, picture) if pdf is None else _pdf_tile(pdf, picture, scratch)
    return replace(tile, overlaid=picture.overlaid)


def read_graphic(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Refusal(Cause.OVER_LIMIT, f"a graphics file of more than {MAX_FILE_BYTES >> 20} MB")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(Cause.MISSING_FILE, error.strerror or "cannot be read") from error


def as_pdf(data: bytes, scratch: Path | None) -> bytes | None:
    """None if the file is not a vector graphic."""
    head = data[:HEADER_BYTES]
    if head.startswith(_RASTER_STARTS):
        return None
    if head.startswith((b"%!", DOS_EPS)) or (b"%!PS" in head and b"%PDF-" not in head):
        return postscript_to_pdf(data, scratch)
    return data if b"%PDF-" in data else None


def _pdf_tile(pdf: bytes, picture: Picture, scratch: Path | None) -> Tile:
    try:
        return vector_tile(pdf, picture)
    except Refusal as refusal:
        if refusal.__cause__ is None:  # PDFium opened the page, and the fault is in the page or its options.
            raise
        try:
            return poppler_tile(pdf, picture, scratch)
        except MissingProgram:
            raise
        except Refusal:
            raise refusal from None
