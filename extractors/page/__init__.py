"""A PDF page as shapes, pictures and text runs, in page coordinates and paint order."""

from extractors.page.load import load_page
from extractors.page.model import Page, Paint, Picture, Point, Shape, Stroke, Text

__all__ = ["Page", "Paint", "Picture", "Point", "Shape", "Stroke", "Text", "load_page"]
