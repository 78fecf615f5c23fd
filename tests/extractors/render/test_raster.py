import pytest
from PIL import ExifTags, Image, PngImagePlugin

from extractors.outline import Picture
from extractors.render import raster
from storage.records.failures import Cause
from tests.extractors.render.papers import BLUE, RED, WHITE, causes, colour_at, decoded, render, saved


def palette():
    image = Image.new("P", (40, 20), 1)
    image.putpalette([*BLUE, *RED])
    return image


@pytest.mark.parametrize(
    ("data", "colour"),
    [
        (saved(Image.new("RGBA", (40, 20), (0, 0, 0, 51))), (204, 204, 204)),
        (saved(Image.new("LA", (40, 20), (0, 0))), WHITE),
        (saved(Image.new("I;16", (40, 20), 0x4000)), (64, 64, 64)),
        (saved(palette()), RED),
        (saved(palette(), transparency=1), WHITE),
        (saved(Image.new("CMYK", (40, 20), (0, 255, 255, 0)), "JPEG"), RED),
    ],
    ids=["alpha", "grey alpha", "16 bit", "palette", "clear palette", "cmyk"],
)
def test_every_mode_becomes_colour_on_white(tmp_path, data, colour):
    rendered = render(tmp_path, {"a.png": data}, Picture("a.png"))
    assert colour_at(rendered.image, 0.5, 0.5) == pytest.approx(colour, abs=3)


def test_untouched_jpeg_keeps_its_bytes(tmp_path):
    data = saved(Image.new("RGB", (40, 20), RED), "JPEG")
    image = render(tmp_path, {"a.jpeg": data}, Picture("a.jpeg")).image
    assert (image.data, image.suffix) == (data, ".jpg")


def test_exif_orientation_is_dropped_as_tex_drops_it(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    data = saved(Image.new("RGB", (40, 20), RED), "JPEG", exif=exif)
    image = decoded(render(tmp_path, {"a.jpg": data}, Picture("a.jpg")).image)
    assert (image.size, dict(image.getexif())) == ((40, 20), {})


def test_trim_counts_points_at_the_resolution_of_the_file(tmp_path):
    data = saved(Image.new("RGB", (400, 200), RED), dpi=(144, 144))
    rendered = render(tmp_path, {"a.png": data}, Picture("a.png", trim=(50, 0, 0, 25), clip=True))
    assert decoded(rendered.image).size == (300, 150)


def test_white_margins_are_cut(tmp_path):
    image = Image.new("RGB", (400, 400), WHITE)
    image.paste(RED, (50, 100, 150, 150))
    assert decoded(render(tmp_path, {"a.png": saved(image)}, Picture("a.png")).image).size == (104, 54)


def test_long_raster_is_shrunk(tmp_path):
    data = saved(Image.new("RGB", (8000, 20), RED))
    assert decoded(render(tmp_path, {"a.png": data}, Picture("a.png")).image).size == (4000, 10)


@pytest.mark.parametrize("side", [8100, 14000])
def test_too_many_pixels_are_refused_from_the_header(tmp_path, side):
    header = saved(Image.new("1", (side, side)))[:100]
    assert causes(render(tmp_path, {"a.png": header}, Picture("a.png"))) == [Cause.OVER_LIMIT]


def test_truncated_file_is_a_problem(tmp_path):
    data = saved(Image.effect_noise((100, 100), 50))[:2000]
    assert causes(render(tmp_path, {"a.png": data}, Picture("a.png"))) == [Cause.BAD_GRAPHIC]


def test_a_baseline_jpeg_past_the_pixel_limit_is_decoded_smaller(tmp_path, monkeypatch):
    monkeypatch.setattr(raster, "MAX_PIXELS", 1000)
    data = saved(Image.new("RGB", (64, 32), RED), "JPEG")
    assert decoded(render(tmp_path, {"a.jpg": data}, Picture("a.jpg")).image).size == (32, 16)


def test_a_text_chunk_with_a_bad_checksum_is_passed_over_as_tex_passes_it(tmp_path):
    notes = PngImagePlugin.PngInfo()
    notes.add_text("Software", "plotter")
    data = saved(Image.new("RGB", (40, 20), RED), pnginfo=notes).replace(b"plotter", b"Plotter")
    assert colour_at(render(tmp_path, {"a.png": data}, Picture("a.png")).image, 0.5, 0.5) == RED
