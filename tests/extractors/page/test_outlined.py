import re

import matplotlib as mpl
import numpy as np
import pytest
from matplotlib.patches import PathPatch
from matplotlib.patheffects import Normal
from matplotlib.textpath import TextPath

from extractors.page import load_page, ocr
from extractors.page.model import UNKNOWN
from storage.records.geometry import PageView
from tests.extractors.drawing import X, bare_pdf, chart, close, pdf_of, read_pdf, values


def outlined(figure):
    """A path effect makes matplotlib draw a text as shapes."""
    figure.draw_without_rendering()
    for text in figure.findobj(mpl.text.Text):
        text.set_path_effects([Normal()])
    return pdf_of(figure)


def words(pdf):
    return [text.text for text in load_page(pdf, PageView()).texts]


@pytest.mark.parametrize("family", ["DejaVu Sans", "STIXGeneral"])
@pytest.mark.parametrize("angle", [0, 45, 90])
def test_outlines_become_text_and_leave_no_shapes(family, angle):
    figure, axes = chart()
    axes.remove()
    for place, source in enumerate(["Training loss", "−0.25", "$10^{-3}$", "75%", "input size"]):
        figure.text(0.05 + 0.18 * place, 0.1 + 0.15 * place, source, rotation=angle, family=family)
    page = load_page(outlined(figure), PageView())
    assert [text.text for text in page.texts] == ["Training loss", "-0.25", "10^-3", "75%", "input size"]
    assert {text.angle for text in page.texts} == {angle}
    assert len(page.shapes) == 1


@pytest.mark.parametrize("marker", ["o", "*", "X", "P", "v", "d"])
def test_outlined_chart_keeps_its_signs_points_and_markers(marker):
    figure, axes = chart()
    heights = [-0.9, -0.3, -0.5, -0.1, -0.7]
    axes.plot(X, heights, "k", marker=marker, markeredgewidth=0, label="ours")
    axes.set(xlabel="epoch", ylabel="reward")
    axes.legend()
    (panel,) = read_pdf(outlined(figure)).panels
    (series,) = panel.series
    assert (panel.x.label, panel.y.label, series.name, series.markers) == ("epoch", "reward", "ours", True)
    assert values(series) == close(heights)


def test_page_without_outlines_needs_no_recogniser(monkeypatch):
    monkeypatch.delattr(ocr, "recognise")
    figure, axes = chart()
    axes.scatter(*np.random.default_rng(0).random((2, 200)), marker="*", linewidths=0)
    axes.set_title("stars")
    assert "stars" in words(pdf_of(figure))


def test_label_that_is_partly_cropped_is_left_out():
    figure, axes = chart()
    axes.remove()
    figure.text(-0.025, 0.5, "−125")
    figure.text(0.5, 0.5, "whole")
    assert words(outlined(figure)) == ["whole"]


def test_font_with_glyph_names_that_say_nothing_is_read_from_the_picture():
    figure, axes = chart()
    axes.remove()
    figure.text(0.2, 0.5, "Runtime")
    with mpl.rc_context({"pdf.compression": 0}):
        pdf = pdf_of(figure)
    # Names of the same length keep the file's offsets.
    nameless = pdf.replace(b"/m ", b"/# ").replace(b"/u ", b"/$ ").replace(b"/# ", b"/@ ")
    assert nameless != pdf
    assert words(nameless) == ["Runtime"]


def test_letter_that_is_painted_over_is_unknown():
    content = "BT /F 20 Tf 20 20 Td (1250) Tj ET 1 g 16 10 16 30 re f"
    assert words(bare_pdf(content)) == [f"{UNKNOWN}250"]


@pytest.mark.parametrize("family", ["DejaVu Sans", "STIXGeneral"])
@pytest.mark.parametrize("label", ["state output", "output state", "Flip rate (%)", "% of devices"])
def test_small_outlined_label_keeps_its_first_and_last_glyph(label, family):
    figure, axes = chart()
    axes.set_axis_off()
    figure.text(0.3, 0.5, label, size=8, family=family, weight="bold")
    assert words(outlined(figure)) == [label]


def test_decimal_point_that_is_a_mask_is_read():
    figure, axes = chart(size=(3, 2))
    axes.set_axis_off()
    figure.patch.set_visible(False)
    figure.text(0.1, 0.8, "Usage", size=10)
    for x, char in ((108, "0"), (114.4, "."), (117.6, "2")):
        figure.text(x / 216, 0.5, char, size=10)
    with mpl.rc_context({"pdf.compression": 0}):
        pdf = outlined(figure)
    paths = re.findall(rb"[\d.]+ [\d.]+ m\n[^f]*f\n", pdf)
    x, y = paths[-2].split()[:2]
    mask = b"q 1 0 0 1 %s %d cm BI /IM true /W 1 /H 1 ID \0 EI Q" % (x, float(y) - 1)
    assert words(pdf.replace(paths[-2], mask.ljust(len(paths[-2]) - 1) + b"\n")) == ["Usage", "0.2"]


@pytest.mark.parametrize(("corners", "word"), [(600, "Slowdown"), (3000, f"{UNKNOWN}lowdown")])
def test_letter_of_very_many_corners_is_read_or_marked_as_missing(corners, word):
    figure, axes = chart()
    axes.set(xlim=(0, 180), ylim=(0, 130))
    axes.set_axis_off()
    (ring,) = TextPath((20, 60), "S", size=12).to_polygons()
    steps = np.linspace(0, len(ring) - 1, corners)
    axes.fill(*(np.interp(steps, range(len(ring)), ring[:, d]) for d in (0, 1)), "k", lw=0)
    axes.add_patch(PathPatch(TextPath((27.6, 60), "lowdown", size=12), color="k", lw=0))
    with mpl.rc_context({"path.simplify": False}):
        assert words(pdf_of(figure)) == [word]


@pytest.mark.parametrize(
    ("source", "misread"), [(r"log $p_\theta(x, z)$", "e"), (r"$x = y \vee y = 0$", "v")]
)
def test_sign_is_not_read_as_the_letter_that_it_resembles(source, misread):
    figure, axes = chart()
    axes.remove()
    figure.text(0.2, 0.7, source, size=25)
    figure.text(0.2, 0.2, "seven curves", size=25)
    *signs, plain = words(outlined(figure))
    assert plain == "seven curves"
    assert signs
    assert misread not in "".join(signs)
