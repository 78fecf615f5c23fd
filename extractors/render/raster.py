"""PNG, JPEG and other raster files to tiles."""

import io
import math
import warnings
import zlib

import numpy as np
from PIL import ExifTags, Image, UnidentifiedImageError

from extractors.outline import Picture
from extractors.render import boxes
from extractors.render.pixels import MAX_SIDE, cut, ink_box, size_of, with_margin
from extractors.render.records import Encoded, Extent, Pixels, Tile
from storage.records.failures import Cause, Refusal
from storage.records.geometry import PixelBox

MAX_PIXELS = 64_000_000
"""In a raster file. Decoding and flattening hold two copies, at four bytes a pixel."""
WORTH_CUTTING = 0.9
"""Of the area. A cut that keeps more than this does not pay for encoding the file again."""
POINTS_PER_INCH = 72

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP")
"""Listed so that Pillow never hands a file to Ghostscript outside the confinement."""
_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg"}


def raster_tile(data: bytes, picture: Picture) -> Tile:
    data = _without_bad_notes(data)
    try:
        return _tile(_open(data), data, picture)
    except Image.DecompressionBombError as error:
        raise Refusal(Cause.OVER_LIMIT, f"more than {MAX_PIXELS:,} pixels") from error
    except UnidentifiedImageError as error:
        raise Refusal(Cause.BAD_GRAPHIC, "not a PDF, PostScript, PNG or JPEG file") from error
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise Refusal(Cause.BAD_GRAPHIC, str(error)) from error


def _without_bad_notes(data: bytes) -> bytes:
    """TeX passes over an optional chunk of a PNG that fails its checksum, where Pillow refuses the file."""
    if not data.startswith(_PNG_SIGNATURE):
        return data
    kept, start = [_PNG_SIGNATURE], len(_PNG_SIGNATURE)
    while (name := data[start + 4 : start + 8]).isalpha() and name != b"IDAT":
        end = start + 12 + int.from_bytes(data[start : start + 4])
        if name[:1].isupper() or zlib.crc32(data[start + 4 : end - 4]) == int.from_bytes(data[end - 4 : end]):
            kept.append(data[start:end])
        start = end
    return b"".join((*kept, data[start:]))


def _open(data: bytes) -> Image.Image:
    with warnings.catch_warnings(action="ignore"):
        return Image.open(io.BytesIO(data), formats=_FORMATS)


def _fit_limit(image: Image.Image) -> None:
    """A baseline JPEG can be decoded at half its size. A progressive one needs the memory of its full size."""
    if image.width * image.height > MAX_PIXELS and not image.info.get("progressive"):
        image.draft(None, (image.width // 2, image.height // 2))
    if image.width * image.height > MAX_PIXELS:
        raise Image.DecompressionBombError


def _tile(image: Image.Image, data: bytes, picture: Picture) -> Tile:
    file_size, (width, height) = image.size, _natural_size(image)
    _fit_limit(image)
    visible = boxes.scaled(
        boxes.visible_part(picture, width, height), image.width / width, image.height / height
    )
    left, top = int(visible[0]), int(visible[1])
    region = left, top, max(left + 1, round(visible[2])), max(top + 1, round(visible[3]))
    shown = boxes.scaled(region, width / image.width, height / image.height)
    lossy, original = image.format in ("JPEG", "MPO"), _as_it_is(image, data)

    pixels = _flattened(image, region)
    kept = _without_margins(pixels)
    extent = Extent(boxes.frame_of(picture, width, height), boxes.part_of(shown, kept, *size_of(pixels)))
    pixels = cut(pixels, kept)
    return Tile(pixels, extent, lossy=lossy, original=original if size_of(pixels) == file_size else None)


def _natural_size(image: Image.Image) -> tuple[float, float]:
    """In points, as pdfTeX sees it: whole dots per inch, and 72 where the file gives none."""
    across, down = (round(dpi) if 1 <= dpi < math.inf else 0 for dpi in image.info.get("dpi", (0, 0)))
    if not (across and down):
        return image.size
    return image.width * POINTS_PER_INCH / across, image.height * POINTS_PER_INCH / down


def _as_it_is(image: Image.Image, data: bytes) -> Encoded | None:
    """The file, if every viewer shows it as TeX prints it. TeX ignores EXIF orientation; browsers do not."""
    plain = image.mode in ("RGB", "L") and not image.has_transparency_data
    if plain and image.format in _SUFFIXES and image.getexif().get(ExifTags.Base.Orientation, 1) == 1:
        return Encoded(data, _SUFFIXES[image.format])
    return None


def _flattened(image: Image.Image, region: PixelBox) -> Pixels:
    """`region` as 8-bit colour on white, at most `MAX_SIDE` long. Frees each copy once the next is made."""

    def replace(successor: Image.Image) -> Image.Image:
        image.close()
        return successor

    if region != (0, 0, *image.size):
        image = replace(image.crop(region))
    if image.mode.startswith("I;16"):  # Pillow's own conversion clips at 255.
        image = replace(Image.fromarray((np.asarray(image) >> 8).astype(np.uint8)))
    if image.has_transparency_data:
        if image.mode != "RGBA":
            image = replace(image.convert("RGBA"))
        sheet = Image.new("RGB", image.size, "white")
        sheet.paste(image, mask=image)
        image = replace(sheet)
    elif image.mode != "RGB":
        image = replace(image.convert("RGB"))
    image.thumbnail((MAX_SIDE, MAX_SIDE), Image.Resampling.HAMMING)
    return np.asarray(image)


def _without_margins(pixels: Pixels) -> PixelBox:
    width, height = size_of(pixels)
    if ink := ink_box(pixels):
        kept = with_margin(ink, pixels)
        if math.prod(boxes.size(kept)) < WORTH_CUTTING * width * height:
            return kept
    return 0, 0, width, height
