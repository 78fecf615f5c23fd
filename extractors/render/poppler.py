"""The second renderer, for PDF files that PDFium refuses."""

import shlex
import tempfile
from pathlib import Path

from msgspec.structs import replace

from extractors.outline import Picture
from extractors.programs import POPPLER, confined_command, locate
from extractors.render.pixels import LONG_SIDE
from extractors.render.raster import POINTS_PER_INCH, raster_tile
from extractors.render.records import Tile
from storage.records.failures import Cause, Refusal

DRAWN_SIDE = 2 * LONG_SIDE
"""Pixels on the page's long side. There is no second pass, so this leaves room to cut wide margins."""


def poppler_tile(pdf: bytes, picture: Picture, scratch: Path | None) -> Tile:
    """The tile has no PDF, since the chart reader could not open it either."""
    import pdf2image
    from pdf2image import exceptions

    with tempfile.TemporaryDirectory(dir=scratch) as name:
        work = Path(name).resolve()
        _write_launchers(work)
        file = work / "graphic.pdf"
        file.write_bytes(pdf)
        page = picture.page
        try:
            info = pdf2image.pdfinfo_from_path(
                str(file), poppler_path=str(work), first_page=page, last_page=page
            )
            width, _, height, *_ = info[f"Page {page:4} size"].split()
            pdf2image.convert_from_path(
                file,
                dpi=max(1, int(DRAWN_SIDE * POINTS_PER_INCH / max(float(width), float(height), 1))),
                first_page=page,
                last_page=page,
                fmt="png",
                use_cropbox=True,
                hide_annotations=True,
                output_folder=work,
                output_file="page",
                single_file=True,
                paths_only=True,
                poppler_path=work,
            )
            drawn = (work / "page.png").read_bytes()
        except (
            exceptions.PDFPageCountError,
            exceptions.PDFInfoNotInstalledError,
            KeyError,
            OSError,
        ) as error:
            raise Refusal(Cause.BAD_GRAPHIC, "poppler cannot draw it") from error
    return replace(raster_tile(drawn, picture), vector=True)


def _write_launchers(work: Path) -> None:
    """pdf2image starts poppler itself, so it is given a folder of confined stand-ins to start."""
    installed = locate(POPPLER).parent
    for name in ("pdfinfo", POPPLER.name):
        command = shlex.join(confined_command(installed / name, work=work))
        (work / name).write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
        (work / name).chmod(0o700)
