"""Graphics files and inline drawings to images, and each figure to one composed image."""

from extractors.render.figure import render_figure
from extractors.render.files import NotVector
from extractors.render.lone import load_file, vector_pdf
from extractors.render.records import Encoded, RenderedFigure, RenderedGraphic

__all__ = [
    "Encoded",
    "NotVector",
    "RenderedFigure",
    "RenderedGraphic",
    "load_file",
    "render_figure",
    "vector_pdf",
]
