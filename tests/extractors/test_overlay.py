import numpy as np
import pytest
from msgspec.structs import replace
from PIL import ImageColor

from extractors.overlay import PALETTE, draw_overlay
from storage.records.geometry import PageView
from tests.extractors.drawing import NAMES, UP, chart, pdf_of, read_pdf


def topmost_mark(pdf, reading):
    """In points from the top."""
    image = draw_overlay(pdf, PageView(), reading)
    rows, _ = np.nonzero((np.array(image) == ImageColor.getrgb(PALETTE[0])).all(axis=2))
    return rows.min() * reading.size[0] / image.width


@pytest.mark.parametrize("kind", ["plot", "bar"])
def test_marks_follow_the_reported_values(kind):
    figure, axes = chart()
    getattr(axes, kind)(NAMES, UP)
    axes.set(ylim=(0, 10), yticks=[0, 5, 10])
    pdf = pdf_of(figure)
    reading = read_pdf(pdf)
    (panel,) = reading.panels
    doubled = replace(
        panel.series[0], points=tuple((name, 2 * value) for name, value in panel.series[0].points)
    )
    wrong = replace(reading, panels=(replace(panel, series=(doubled,)),))
    _, five, ten = panel.y.tick_positions
    assert topmost_mark(pdf, reading) == pytest.approx(five, abs=2)
    assert topmost_mark(pdf, wrong) == pytest.approx(ten, abs=2)
