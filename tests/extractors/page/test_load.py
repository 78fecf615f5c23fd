import matplotlib as mpl
import numpy as np
import pytest

from extractors.page import load_page
from extractors.page.interpreter import MAX_CONTENT_BYTES
from extractors.pdf import open_page
from storage.records.failures import Cause, Refusal
from storage.records.geometry import PageView
from tests.extractors.drawing import bare_pdf, chart, pdf_of


def load(content, form=""):
    return load_page(bare_pdf(content, form), PageView())


def words(page):
    return [text.text for text in page.texts]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("crop", [None, (10, 5, 150, 80)])
def test_shapes_lie_where_the_renderer_paints_them(rotation, crop):
    pdf, view = bare_pdf("30 20 40 10 re f"), PageView(crop=crop, rotation=rotation)
    with open_page(pdf, view) as page:
        rows, columns = np.nonzero(np.array(page.render().to_pil().convert("L")) < 128)
    (shape,) = load_page(pdf, view).shapes
    assert shape.box == (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)


def test_stroke_is_measured_on_the_page():
    (shape,) = load("2 0 0 2 0 0 cm 1 0 0 RG 1.5 w [3 1] 0 d 5 5 m 20 30 l S").shapes
    assert shape.points == ((10, 90), (40, 40))
    assert (shape.stroke.paint.color, shape.stroke.width, shape.stroke.dash) == ("#ff0000", 3, (6, 2))


def test_clip_ends_with_its_saved_state():
    clipped, free = load("q 0 0 50 50 re W n 10 10 90 9 re f 60 60 5 5 re f Q 60 60 5 5 re f").shapes
    assert (clipped.clip, free.clip) == ((0, 50, 50, 100), (0, 0, 200, 100))


def test_form_is_placed_anew_for_each_use():
    first, second = load("/X Do 1 0 0 1 100 0 cm /X Do", form="1 1 5 5 re f").shapes
    assert (first.box[0], second.box[0]) == (1, 101)
    assert first.order < second.order


@pytest.mark.parametrize("font_type", [3, 42])
@pytest.mark.parametrize(
    ("source", "spelled"),
    [("−0.5", "-0.5"), ("$10^{-3}$", "10^-3"), ("$x_i$ (µm)", "x_i (µm)"), (r"$\alpha$ rate", "α rate")],
)
@pytest.mark.parametrize("angle", [0, 45, 90])
def test_text_is_spelled_with_its_signs_and_scripts(font_type, source, spelled, angle):
    figure, axes = chart()
    axes.set_axis_off()
    figure.text(0.5, 0.5, source, rotation=angle)
    with mpl.rc_context({"pdf.fonttype": font_type}):
        (text,) = load_page(pdf_of(figure), PageView()).texts
    assert (text.text, text.angle) == (spelled, angle)


def test_minus_drawn_as_a_shape_joins_its_number():
    page = load("13 22.6 6 0.8 re f BT /F 10 Tf 20 20 Td (5) Tj ET")
    assert (words(page), page.shapes) == (["-5"], ())


def test_numbers_in_one_text_object_stay_apart():
    assert words(load("BT /F 10 Tf 20 20 Td [(100) -400 (200)] TJ ET")) == ["100", "200"]


def test_invisible_and_cropped_text_is_left_out():
    page = load("BT /F 10 Tf -8 20 Td (0.75) Tj 50 0 Td (seen) Tj 3 Tr 50 0 Td (unseen) Tj ET")
    assert words(page) == ["seen"]


@pytest.mark.parametrize(
    ("content", "form"),
    [("/X Do", "/X Do"), (" " * (MAX_CONTENT_BYTES + 1), ""), ("/X Do " * 500, "n " * 1000)],
    ids=["depth", "bytes", "operations"],
)
def test_page_past_a_limit_is_refused(content, form):
    with pytest.raises(Refusal) as refusal:
        load(content, form)
    assert refusal.value.problem.cause is Cause.OVER_LIMIT


def test_space_under_a_letter_is_no_space():
    assert words(load("BT /F 10 Tf 20 20 Td [(RVL- ) 278 (CDIP set)] TJ ET")) == ["RVL-CDIP set"]


def test_root_sign_leaves_its_radicand_on_the_line():
    figure, axes = chart()
    axes.set_axis_off()
    figure.text(0.5, 0.5, r"$\sqrt{\mathrm{Hz}}$")
    assert words(load_page(pdf_of(figure), PageView())) == ["√Hz"]


def test_stream_with_a_wrong_checksum_is_refused():
    figure, _ = chart()
    pdf = bytearray(pdf_of(figure))
    pdf[pdf.index(b"\nendstream") - 1] ^= 1
    with pytest.raises(Refusal, match="damaged"):
        load_page(bytes(pdf), PageView())


@pytest.mark.parametrize(
    "clips",
    ["10 10 20 50 re W n", "5 5 180 90 re W n 10 10 20 50 re W n", "10 10 20 50 re W n 5 5 180 90 re W n"],
)
def test_gradient_in_a_clip_is_a_filled_shape(clips):
    ramp = "/Function << /FunctionType 2 /Domain [0 1] /N 1 >>"
    shading = f"/Shading << /S << /ShadingType 2 /ColorSpace /DeviceGray /Coords [0 0 0 99] {ramp} >> >>"
    page = load_page(bare_pdf(f"{clips} /S sh", more=shading), PageView())
    (bar,) = page.shapes
    assert (bar.box, bar.rectangular, page.pictures) == ((10, 40, 30, 90), True, ())
    assert bar.fill.pattern
