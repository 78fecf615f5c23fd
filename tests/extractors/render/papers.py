"""Small graphics files, and a paper's folder to render them from."""

import io
import shutil

import numpy as np
import pytest
from PIL import Image

from extractors.outline import Block, FoundFigure, Preamble
from extractors.pdf import open_page
from extractors.render import render_figure

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
FLAG = "1 0 0 rg 0 50 100 50 re f 0 1 0 rg 100 50 100 50 re f 0 0 1 rg 0 0 200 50 re f"
"""Fills 200 by 100 points: red at the top left, green at the top right, and blue below."""
EPS = b"""%!PS-Adobe-3.0 EPSF-3.0
%%BoundingBox: 900 900 1100 1000
1 0 0 setrgbcolor 900 900 100 100 rectfill 0 0 1 setrgbcolor 1000 900 500 100 rectfill
"""
TIKZ = r"\documentclass{article}\usepackage{tikz}"


def needs(program):
    return pytest.mark.skipif(shutil.which(program) is None, reason=f"{program} is not installed")


def pdf(*pages, box="0 0 200 100", entries=""):
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for content in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[{box}]{entries}/Resources{font}"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(content)}>>stream\n{content}\nendstream",
        ]
    body, table = "%PDF-1.4\n", "0000000000 65535 f \n"
    for number, text in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{text}\nendobj\n"
    count = len(objects) + 1
    end = f"xref\n0 {count}\n{table}trailer<</Size {count}/Root 1 0 R>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + end).encode()


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def render(folder, files, *items, width=400, preamble=TIKZ, **options):
    root, scratch = folder / "paper", folder / "scratch"
    for made in (root, scratch):
        made.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (root / name).write_bytes(data)
    figure = FoundFigure("1", (), "", (), Block(items, width))
    return render_figure(figure, root, Preamble(preamble), scratch=scratch, **options)


def decoded(encoded):
    return Image.open(io.BytesIO(encoded.data)).convert("RGB")


def colour_at(encoded, across, down):
    image = decoded(encoded)
    return image.getpixel((int(image.width * across), int(image.height * down)))


def causes(rendered):
    return [problem.cause for problem in rendered.problems]


def text_of(graphic):
    with open_page(graphic.pdf, graphic.view) as page:
        return page.get_textpage().get_text_range()


def misplaced_share(rendered, graphic):
    """The share of the graphic's box where its page view and the figure's image clearly differ."""
    shown = decoded(rendered.image).crop(graphic.box)
    with open_page(graphic.pdf, graphic.view) as page:
        viewed = page.render(shown.width / page.get_width(), draw_annots=False).to_pil().resize(shown.size)
    # Halved, so that an edge which rounds to the next pixel does not count.
    first, second = (np.asarray(image.reduce(2), np.int16) for image in (shown, viewed))
    return (np.abs(first - second) > 140).any(axis=2).mean()
