"""The texts in a plot area that no axis, legend or title has taken."""

import re
from collections.abc import Sequence

from extractors.charts.numbers import is_number
from extractors.charts.paragraphs import merged, paragraph
from extractors.page import Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box

OVERHANG = 1.6
"""Ems by which a note may begin past the right edge, as a name at the end of a line does."""

_MEASUREMENT = re.compile(r"[=:≈(]\s*-?(\d*\.\d|\d+ ?%)")


def notes_in(frame: Box, texts: Sequence[Text]) -> tuple[Text, ...]:
    """Each with all its lines."""
    rest = [
        text
        for text in texts
        if text.angle == 0
        and frame[0] <= text.box[0] <= frame[2] + OVERHANG * text.size
        and frame[1] <= boxes.centre(text.box)[1] <= frame[3]
    ]
    notes = []
    while rest:
        runs = paragraph(rest[0], [text for text in rest if text.color == rest[0].color])
        notes.append(merged(runs))
        rest = [text for text in rest if text not in runs]
    return tuple(notes)


def could_be_name(text: str) -> bool:
    """A number, or a result such as `slope = 1.2`, says something about a thing but is not its name."""
    return (
        any(char.isalpha() for char in text)
        and UNKNOWN not in text
        and not is_number(text)
        and not _MEASUREMENT.search(text)
    )
