"""Builds the page model from a PDF.

Geometry and text come from the content stream, which keeps what PDFium's API leaves out: pattern fills, glyph
names and the names of forms. PDFium says how the page is cropped and turned, so the model matches its pixels.
"""

from collections.abc import Callable

import pypdfium2 as pdfium
from playa.document import Document

from extractors.page import boxes
from extractors.page.inline import missed_letters, with_inline_shapes
from extractors.page.interpreter import Interpreter
from extractors.page.lookalikes import disc, drawn_minuses, stencil
from extractors.page.model import Page
from extractors.page.outlined import recover_outlined
from extractors.page.outlined.blobs import find_blobs
from extractors.page.raster import render
from extractors.page.runs import join_glyphs
from extractors.page.sight import as_seen, find_screens
from extractors.page.state import Matrix, State
from extractors.page.unmapped import name_unmapped
from extractors.pdf import open_page
from storage.records.failures import Cause, Refusal
from storage.records.geometry import PageView


def load_page(pdf: bytes, view: PageView, start: Callable[[Document], Interpreter] = Interpreter) -> Page:
    """Raises `Refusal` for a file that is damaged or past the interpreter's limits."""
    try:
        return _load(pdf, view, start)
    except Refusal:
        raise
    except Exception as error:
        # A damaged file can put any object in any place, so the parser fails in as many ways.
        raise Refusal(Cause.BAD_GRAPHIC, f"The PDF could not be parsed ({type(error).__name__}).") from error


def _load(pdf: bytes, view: PageView, start: Callable[[Document], Interpreter]) -> Page:
    document = Document(pdf)
    source = document.pages[view.page]
    interpreter = start(document)
    # Parsed first, so that an oversized page is declined before PDFium spends time on it.
    operations = interpreter.parse(source.streams)
    with open_page(pdf, view) as shown:
        size: tuple[float, float] = shown.get_size()
        left, bottom, right, top = shown.get_bbox()
        to_page: dict[int, Matrix] = {
            0: (1, 0, 0, -1, -left, top),
            90: (0, 1, 1, 0, -bottom, -left),
            180: (-1, 0, 0, 1, right, -bottom),
            270: (0, -1, -1, 0, top, right),
        }
        matrix = to_page[shown.get_rotation()]
        interpreter.run(operations, source.resources, State(matrix, (0, 0, *size)))
        return _assemble(interpreter, shown)


def _assemble(interpreter: Interpreter, shown: pdfium.PdfPage) -> Page:
    size: tuple[float, float] = shown.get_size()
    masks = {picture: stencil(picture, (0, 0, *size)) for picture in interpreter.pictures if picture.stencil}
    painted = sorted([*interpreter.shapes, *masks.values()], key=lambda shape: shape.order)
    blobs = find_blobs(painted, interpreter.bends, max(size))
    outlined = recover_outlined(blobs, interpreter.bends)
    drawn = [shape for shape in interpreter.shapes if shape not in outlined.shapes]
    typeset = with_inline_shapes(interpreter.typesetter.glyphs, drawn, blobs)
    drawn = [shape for shape in drawn if shape not in typeset.shapes]
    glyphs = [*name_unmapped(typeset.glyphs, shown), *outlined.glyphs]
    glyphs += missed_letters(outlined.glyphs, drawn, blobs)
    raster = render(shown, glyphs)
    glyphs = as_seen(glyphs, raster, find_screens(drawn, interpreter.pictures))
    minuses = drawn_minuses(drawn, glyphs)
    discs = [disc(glyph) for glyph in glyphs if glyph.char == "●"]
    shapes = [
        shape
        for shape in drawn
        if shape not in minuses and (shape.stroke or boxes.meets(shape.box, shape.clip))
    ]
    shapes += [shape for shape in discs if boxes.meets(shape.box, shape.clip)]
    texts = join_glyphs([*(glyph for glyph in glyphs if glyph.char != "●"), *minuses.values()])
    shapes.sort(key=lambda shape: shape.order)
    pictures = [picture for picture in interpreter.pictures if masks.get(picture) not in outlined.shapes]
    return Page(size, tuple(shapes), tuple(pictures), tuple(texts), raster)
