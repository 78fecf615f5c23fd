"""Draws small figures, edits them and looks at the result."""

import cv2
import numpy as np

from extractors.editing import Edited, Editor
from extractors.page import load_page
from extractors.pdf import open_page
from extractors.reading import read_graphics
from storage.records.geometry import PageView
from storage.records.variants import Edit
from tests.extractors.drawing import DOWN, UP, X, chart, pdf_of

FLAT = [2, 2.2, 2.1, 2.4, 2.3]
SWAP = Edit("legend_swap", ("Atlas", "Beacon tuned"))
WHOLE = PageView()


def draw_lines(axes, names=SWAP.names):
    for name, ys in zip(names, (UP, DOWN, FLAT), strict=False):
        axes.plot(X, ys, marker="o", label=name)
    axes.set_ylim(0, 10)


def lines(names=SWAP.names, **legend):
    figure, axes = chart()
    draw_lines(axes, names)
    axes.legend(**{"loc": "upper right", **legend})
    return figure, axes


def apply(edit, *figures, view=WHOLE):
    return Editor([(one if isinstance(one, bytes) else pdf_of(one), view) for one in figures]).apply(edit)


def edited(edit, figure, view=WHOLE):
    """The new PDF, with a reading that owes nothing to the editor."""
    result = apply(edit, figure, view=view)
    assert isinstance(result, Edited), result
    assert list(result.readings) == read_graphics([(result.pdfs[0], view)])
    return result.pdfs[0], result.readings[0]


def texts(pdf):
    return {text.text: text for text in load_page(pdf, WHOLE).texts}


def pixels(pdf):
    with open_page(pdf, WHOLE) as page:
        return page.render(scale=2).to_numpy().copy()


def looks_like(pdf, figure):
    """Glyphs may fall a pixel aside, so each pixel needs only a like one beside it."""
    one, other = pixels(pdf), pixels(pdf_of(figure))
    return cv2.absdiff(one, np.clip(one, cv2.erode(other, None), cv2.dilate(other, None))).max() <= 100
