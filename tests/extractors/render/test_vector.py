import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from extractors.outline import Block, Picture
from extractors.render import load_file, vector_pdf
from extractors.render.poppler import poppler_tile
from storage.records.failures import Cause, Refusal
from tests.extractors.render.papers import (
    BLUE,
    EPS,
    FLAG,
    GREEN,
    RED,
    causes,
    colour_at,
    decoded,
    misplaced_share,
    needs,
    pdf,
    render,
)

RIGHT_ANGLES = st.sampled_from([0, 90, 180, 270, -90])
REFUSED_BY_PDFIUM = b" " * 2000 + pdf(FLAG)
"""PDFium looks for the header only in the first kilobyte."""


@settings(derandomize=True, max_examples=20, deadline=None)
@given(RIGHT_ANGLES, RIGHT_ANGLES, RIGHT_ANGLES, st.tuples(*[st.integers(-10, 20)] * 4), st.booleans())
def test_view_maps_onto_the_box_however_the_page_is_cut_and_turned(
    tmp_path_factory, rotate, angle, outer, trim, captioned
):
    page = pdf(FLAG, box="-90 -60 300 200", entries=f"/CropBox[-70 10 230 130]/Rotate {rotate}")
    block = Block(
        (Picture("a.pdf", trim=trim, clip=True, angle=angle),), angle=outer, subcaption="a" * captioned
    )
    rendered = render(tmp_path_factory.mktemp("view"), {"a.pdf": page}, block)
    assert rendered.graphics[0].pdf == page
    assert misplaced_share(rendered, rendered.graphics[0]) < 0.003


def test_angle_turns_anticlockwise(tmp_path):
    rendered = render(tmp_path, {"a.pdf": pdf(FLAG)}, Picture("a.pdf", angle=90))
    assert colour_at(rendered.image, 0.25, 0.25) == GREEN


def test_trim_applies_to_the_page_as_it_is_shown(tmp_path):
    page = pdf(FLAG, entries="/Rotate 90")
    rendered = render(tmp_path, {"a.pdf": page}, Picture("a.pdf", trim=(51, 101, 0, 0), clip=True))
    assert [colour for _, colour in decoded(rendered.image).getcolors()] == [RED]


def test_trim_without_clip_hides_nothing(tmp_path):
    rendered = render(tmp_path, {"a.pdf": pdf(FLAG)}, Picture("a.pdf", trim=(0, 60, 0, 0)))
    assert colour_at(rendered.image, 0.5, 0.9) == BLUE


def test_page_and_viewport_select_what_is_shown(tmp_path):
    picture = Picture("a.pdf", page=2, viewport=(110, 60, 200, 100), clip=True)
    rendered = render(tmp_path, {"a.pdf": pdf("", FLAG)}, picture)
    assert [colour for _, colour in decoded(rendered.image).getcolors()] == [GREEN]


def test_odd_angle_gives_an_image_but_no_pdf(tmp_path):
    (graphic,) = render(tmp_path, {"a.pdf": pdf(FLAG)}, Picture("a.pdf", angle=30)).graphics
    assert (graphic.pdf, graphic.view) == (None, None)
    assert colour_at(graphic.image, 0.5, 0.7) == BLUE


@pytest.mark.parametrize("box", ["0 0 200 100", "-18 -9 218 109", "-500 -900 700 600"])
def test_margins_are_cut_and_the_long_side_keeps_1600_pixels(tmp_path, box):
    image = render(tmp_path, {"a.pdf": pdf(FLAG, box=box)}, Picture("a.pdf")).image
    assert 1600 <= decoded(image).width <= 1800
    assert (colour_at(image, 0.06, 0.06), colour_at(image, 0.94, 0.94)) == (RED, BLUE)


def test_small_text_gets_more_pixels(tmp_path):
    page = pdf(f"{FLAG} BT /F 0.8 Tf 20 70 Td (SMALL PRINT) Tj ET")
    assert decoded(render(tmp_path, {"a.pdf": page}, Picture("a.pdf")).image).width > 2800


@pytest.mark.parametrize(
    ("data", "picture"),
    [
        (pdf(""), Picture("a.pdf")),
        (pdf(FLAG), Picture("a.pdf", page=2)),
        (pdf(FLAG), Picture("a.pdf", trim=(150, 0, 150, 0))),
        (b"", Picture("a.pdf")),
    ],
    ids=["blank", "no such page", "trimmed away", "empty file"],
)
def test_graphic_that_shows_nothing_is_a_problem(tmp_path, data, picture):
    rendered = render(tmp_path, {"a.pdf": data}, picture)
    assert (rendered.image, causes(rendered)) == (None, [Cause.BAD_GRAPHIC])


@needs("pdftoppm")
def test_poppler_draws_what_pdfium_refuses(tmp_path):
    (graphic,) = render(tmp_path, {"a.pdf": REFUSED_BY_PDFIUM}, Picture("a.pdf")).graphics
    assert graphic.pdf is None
    assert colour_at(graphic.image, 0.25, 0.25) == RED


@needs("pdftoppm")
def test_poppler_keeps_the_size_in_points(tmp_path):
    assert poppler_tile(pdf(FLAG), Picture(""), tmp_path).extent.frame == (0, 0, 200, 100)


@needs("pdftoppm")
def test_pdf_that_no_renderer_opens_is_a_problem(tmp_path):
    assert causes(render(tmp_path, {"a.pdf": b"%PDF-1.4 cut"}, Picture("a.pdf"))) == [Cause.BAD_GRAPHIC]


@needs("gs")
@pytest.mark.parametrize(
    "postscript", [EPS, EPS.replace(b" EPSF-3.0", b"") + b"showpage\n"], ids=["eps", "ps"]
)
def test_postscript_is_cropped_to_its_bounding_box(tmp_path, postscript):
    (tmp_path / "a.eps").write_bytes(postscript)
    graphic = load_file(tmp_path / "a.eps")
    assert (colour_at(graphic.image, 0.45, 0.5), colour_at(graphic.image, 0.55, 0.5)) == (RED, BLUE)
    assert graphic.pdf == vector_pdf(tmp_path / "a.eps")


@needs("gs")
def test_postscript_cannot_write_outside_its_folder(tmp_path):
    target = tmp_path / "written"
    rendered = render(tmp_path, {"a.eps": EPS + f"({target}) (w) file".encode()}, Picture("a.eps"))
    assert causes(rendered) == [Cause.BAD_GRAPHIC]
    assert not target.exists()


def test_absent_ghostscript_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    rendered = render(tmp_path, {"a.eps": EPS}, Picture("a.eps"))
    assert (causes(rendered), rendered.missing_programs) == ([Cause.MISSING_PROGRAM], ("gs",))


def test_vector_pdf_refuses_a_raster(tmp_path):
    (tmp_path / "a.pdf").write_bytes(b"\x89PNG %PDF-")
    with pytest.raises(Refusal, match="not a PDF"):
        vector_pdf(tmp_path / "a.pdf")
