import io
import re

import numpy as np
import pytest
from matplotlib import rc_context
from matplotlib.patches import Polygon
from msgspec.structs import replace
from pypdfium2 import PdfDocument

from extractors.charts import lay_out, read_chart, with_unruled
from extractors.page import load_page
from extractors.selfcheck import self_check
from storage.records.geometry import PageView
from tests.extractors.drawing import DOWN, NAMES, UP, X, chart, only_panel, pdf_of, read, read_pdf

WAVE = np.linspace(0, 6, 60)


def checked(figure, change):
    """The self-check's verdict on a reading whose series were tampered with."""
    layout = lay_out(load_page(pdf_of(figure), PageView()))
    reading = with_unruled(read_chart(layout), layout)
    (panel,) = reading.panels
    assert self_check(reading, layout) == reading
    assert reading.status == "read"
    return self_check(replace(reading, panels=(replace(panel, series=change(panel.series)),)), layout)


def shrunk(series):
    return tuple(replace(one, points=tuple((x, 0.9 * y) for x, y in one.points)) for one in series)


@pytest.mark.parametrize("style", [{}, {"marker": "o"}, {"linestyle": "--"}, {"alpha": 0.4}])
def test_wrong_values_of_a_line_are_found(style):
    figure, axes = chart()
    axes.plot(WAVE, 5 + np.sin(WAVE), **style)
    axes.set_ylim(0, 7)
    reading = checked(figure, shrunk)
    assert (reading.status, reading.reason, reading.panels[0].complete) == (
        "partial",
        "picture_differs",
        False,
    )
    assert len(reading.panels[0].series[0].hidden) > 40


def test_wrong_lengths_of_bars_are_found():
    figure, axes = chart()
    axes.bar(NAMES, UP)
    reading = checked(figure, lambda series: shrunk(shrunk(series)))
    assert (reading.status, reading.panels[0].series[0].hidden) == ("partial", (0, 1, 2, 3, 4))


def test_wrong_shares_of_a_pie_are_found():
    figure, axes = chart()
    axes.pie(UP, labels=NAMES)
    reading = checked(figure, lambda series: shrunk(shrunk(series)))
    assert (reading.status, reading.panels[0].series[0].hidden) == ("partial", (0, 1, 2, 3, 4))


def test_slice_that_is_painted_over_is_hidden():
    figure, axes = chart()
    axes.pie([1, 1, 2], labels=NAMES[:3])
    axes.add_patch(Polygon([(0.1, 0.1), (0.95, 0.1), (0.7, 0.7), (0.1, 0.95)], color="white"))
    (series,) = only_panel(figure).series
    assert [series.points[index][0] for index in series.hidden] == ["cat"]


def test_number_that_is_as_dark_as_its_cell_is_hidden():
    figure, axes = chart()
    shades = np.array([[0.07, 0.9, 0.8], [0.7, 0.6, 0.9]])
    axes.pcolormesh(range(3), range(2), shades, cmap="gray", vmin=0, vmax=1)
    for (row, column), value in np.ndenumerate(shades):
        axes.text(column, row, value, ha="center", va="center")
    axes.set_xticks(range(3), NAMES[:3])
    axes.set_yticks(range(2), NAMES[3:])
    assert {series.name: series.hidden for series in only_panel(figure).series} == {"fox": (0,), "gnu": ()}


def test_series_that_was_left_out_is_found():
    figure, axes = chart()
    axes.plot(WAVE, np.sin(WAVE), WAVE, np.cos(WAVE))
    assert checked(figure, lambda series: series[:1]).status == "partial"


def test_furniture_leaves_a_reading_whole():
    figure, axes = chart()
    axes.errorbar(X, UP, yerr=0.4, capsize=3, marker="s", markerfacecolor="none", label="ours")
    axes.grid(linestyle=":")
    axes.set_facecolor("#eaeaf2")
    axes.axhline(2.5, color="red", linestyle="--")
    axes.text(3, 1, "gap (typical)")
    axes.legend()
    reading = read(figure)
    assert (reading.status, reading.panels[0].series[0].hidden) == ("read", ())


def test_points_outside_a_slanted_clip_are_hidden():
    figure, axes = chart()
    (line,) = axes.plot(X, UP, marker="o")
    line.set_clip_path(Polygon([(0, 0), (6, 0), (6, 6), (4.5, 4.2), (0, 6)], transform=axes.transData))
    assert only_panel(figure).series[0].hidden == (3,)


def test_name_in_the_colour_of_its_ground_is_not_read():
    figure, axes = chart()
    axes.plot(X, UP)
    axes.set_xlabel("epoch")
    axes.set_title("secret", color="white")
    panel = only_panel(figure)
    assert (panel.title, panel.x.label) == (None, "epoch")


def test_series_in_a_layer_that_is_switched_off_is_not_visible():
    figure, axes = chart()
    axes.plot(X, UP, "r", X, DOWN, "b")
    with rc_context({"pdf.compression": 0}):
        pdf = pdf_of(figure)
    layered = with_hidden_layer(pdf, re.search(rb"0 0 1 RG.*?\nS\n", pdf, re.DOTALL)[0])
    reading = read_pdf(layered)
    assert [series.hidden for series in reading.panels[0].series] == [(), (0, 1, 2, 3, 4)]
    assert reading.status == "partial"


def with_hidden_layer(pdf, content):
    """PDFium writes the table of offsets anew."""
    layer = b"900 0 obj << /Type /OCG /Name (off) >> endobj\n"
    pdf = pdf.replace(content, b"/OC /L BDC " + content + b" EMC ")
    pdf = pdf.replace(b"/ExtGState 4 0 R", b"/ExtGState 4 0 R /Properties << /L 900 0 R >>")
    pdf = pdf.replace(
        b"/Type /Catalog", b"/Type /Catalog /OCProperties << /OCGs [900 0 R] /D << /OFF [900 0 R] >> >>"
    )
    mended = io.BytesIO()
    PdfDocument(pdf.replace(b"1 0 obj", layer + b"1 0 obj", 1)).save(mended)
    return mended.getvalue()


def test_spikes_at_sharp_corners_are_the_line_s_own():
    figure, axes = chart()
    axes.plot(np.random.default_rng(0).normal(size=60), linewidth=3, solid_joinstyle="miter")
    axes.set_ylim(-9, 9)
    assert read(figure).status == "read"
