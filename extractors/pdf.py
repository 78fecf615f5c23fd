"""Opens a PDF page the way a graphic shows it, so that pixels and geometry always agree."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2 as pdfium

from storage.records.failures import Cause, Refusal
from storage.records.geometry import PageView


@contextmanager
def open_page(pdf: bytes, view: PageView) -> Iterator[pdfium.PdfPage]:
    try:
        with closing(pdfium.PdfDocument(pdf)) as document:
            if not 0 <= view.page < len(document):
                raise Refusal(Cause.BAD_GRAPHIC, f"no page {view.page + 1} in a PDF of {len(document)}")
            page = document[view.page]
            if view.crop:
                page.set_cropbox(*view.crop)
            if view.crop or view.rotation:
                # PDFium works out the page's size again only when the rotation is set.
                page.set_rotation((page.get_rotation() + view.rotation) % 360)
            yield page
    except pdfium.PdfiumError as error:
        raise Refusal(Cause.BAD_GRAPHIC, str(error)) from error
