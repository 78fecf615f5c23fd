"""Graphics files and inline drawings to images, and each figure to one composed image."""

from extractors.render.figure import load_file, render_figure
from extractors.render.files import vector_pdf
from extractors.render.records import Encoded, RenderedFigure, RenderedGraphic

__all__ = ["Encoded", "RenderedFigure", "RenderedGraphic", "load_file", "render_figure", "vector_pdf"]
