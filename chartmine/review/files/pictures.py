"""Figures as data URIs, and their evidence as marks and as words."""

import base64
import io
from collections.abc import Sequence

from PIL import Image, ImageDraw

from chartmine.review.files.rows import Row
from storage.records.geometry import PixelBox

MARK_COLOUR = "#e6007e"
# Pixels between a mark and what it rings, so that it hides nothing.
_MARGIN = 14
_MOST_IN_WORDS = 8


def marks(row: Row) -> list[PixelBox]:
    evidence = row.task.question.evidence if row.task.question else None
    boxes = (
        [*(point.box for point in evidence.points), *(node.box for node in evidence.nodes)]
        if evidence
        else []
    )
    return [
        (
            min(left, right) - _MARGIN,
            min(top, low) - _MARGIN,
            max(left, right) + _MARGIN,
            max(top, low) + _MARGIN,
        )
        for left, top, right, low in dict.fromkeys(boxes)
    ]


def evidence_text(row: Row) -> str:
    evidence = row.task.question.evidence if row.task.question else None
    if not evidence:
        return ""
    names = {node.id: node.text or "a box" for node in evidence.nodes}
    cited = [
        f"{point.series or ''} ({point.x if isinstance(point.x, str) else f'{point.x:.5g}'}, {point.y:.5g})".strip()
        for point in evidence.points
    ]
    cited += [
        f"{names[edge.source]} {'→' if edge.directed else '—'} {names[edge.target]}"
        for edge in evidence.edges
        if edge.source in names and edge.target in names
    ]
    cited = cited or list(names.values())
    more = f"; and {len(cited) - _MOST_IN_WORDS} more" if len(cited) > _MOST_IN_WORDS else ""
    return "; ".join(cited[:_MOST_IN_WORDS]) + more


def size_of(image: bytes) -> tuple[int, int]:
    return Image.open(io.BytesIO(image)).size


def data_uri(image: bytes, boxes: Sequence[PixelBox] = ()) -> str:
    """With no marks it is the stored file, byte for byte."""
    picture: Image.Image = Image.open(io.BytesIO(image))
    kind = (picture.format or "png").lower()
    if boxes:
        picture, file = picture.convert("RGB"), io.BytesIO()
        pen = ImageDraw.Draw(picture)
        for box in boxes:
            pen.rounded_rectangle(box, _MARGIN, outline=MARK_COLOUR, width=3)
        # Without subsampling, thin lines keep the colours that questions name.
        picture.save(file, "JPEG", quality=85, subsampling=0)
        image, kind = file.getvalue(), "jpeg"
    return f"data:image/{kind};base64,{base64.b64encode(image).decode()}"
