"""One figure file on its own, outside any paper."""

from pathlib import Path

from extractors.outline import Picture
from extractors.render.drawing import compile_file
from extractors.render.figure import graphic_of
from extractors.render.files import file_pdf, picture_tile
from extractors.render.records import RenderedGraphic
from extractors.render.vector import vector_tile

_TEX_SUFFIXES = (".tex", ".tikz", ".pgf")


def vector_pdf(path: Path) -> bytes:
    """A PDF's own bytes, PostScript converted, or TeX compiled. Raises `Refusal`."""
    return compile_file(path) if path.suffix.lower() in _TEX_SUFFIXES else file_pdf(path)


def load_file(path: Path) -> RenderedGraphic:
    """Raises `Refusal`."""
    if path.suffix.lower() in _TEX_SUFFIXES:
        return graphic_of(vector_tile(compile_file(path), Picture(path.name)))
    return graphic_of(picture_tile(Picture(path.name), path.parent, None))
