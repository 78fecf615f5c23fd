"""Finds the title or an axis label by its place on the page, where there is no ruler to hang it on."""

from collections.abc import Sequence

from extractors.charts.paragraphs import merged, paragraph
from extractors.charts.sides import Side
from extractors.page import Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box

REACH = 5.0
"""Ems from the panel, with its labels, to a heading."""
OFF_CENTRE = 0.1
"""Of the panel's side."""
MARGIN = 0.15
"""Of the page's width. A title that starts within this of the page's left edge is flush with it."""


def paragraphs(texts: Sequence[Text]) -> list[list[Text]]:
    rest, found = list(texts), []
    while rest:
        found.append(paragraph(rest[0], rest))
        rest = [text for text in rest if text not in found[-1]]
    return found


def heading(
    frame: Box, around: Box, side: Side, texts: Sequence[Text], page: tuple[float, float]
) -> str | None:
    """The nearest text beyond `around`, centred on `frame`. A title may be flush, or centred on the page."""
    beyond = [text for text in texts if -text.size / 2 <= side.near(around, text.box)]
    slack = OFF_CENTRE * boxes.extent(frame, side.along)
    alone = boxes.extent(frame, 0) > page[0] / 3
    for text in sorted(map(merged, paragraphs(beyond)), key=lambda text: side.near(around, text.box)):
        placed = abs(side.middle(text.box) - side.middle(frame)) <= slack
        if side is Side.TOP:
            placed |= abs(text.box[0] - frame[0]) <= text.size
            placed |= alone and (
                abs(side.middle(text.box) - page[0] / 2) <= slack or text.box[0] <= MARGIN * page[0]
            )
        if placed and side.near(around, text.box) <= REACH * text.size and any(map(str.isalpha, text.text)):
            return None if UNKNOWN in text.text else text.text
    return None
