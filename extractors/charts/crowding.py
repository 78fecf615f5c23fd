"""Parts tick labels that stand so close that they were read as one text."""

from collections.abc import Sequence
from itertools import groupby

from msgspec.structs import replace

from extractors.charts.paragraphs import is_next_line
from extractors.page import Text, boxes

CENTRED = 0.35
"""Ems by which a label may miss its mark."""


def parted(row: Sequence[Text], marks: Sequence[float]) -> list[Text]:
    """The level labels of a row, cut between words so that each is centred on a mark, and no mark is skipped.

    Empty if they cannot be cut so.
    """
    places = sorted(set(marks))
    if len(places) <= len(row) or not any(text.words for text in row) or row[0].angle:
        return []
    labels = [part for text in row for part in _parts(text, places)]
    middles = [boxes.centre(label.box)[0] for label in labels]
    first = places.index(_nearest(middles[0], places))
    own = places[first : first + len(labels)]
    fits = len(own) == len(labels) > len(row) and all(
        abs(middle - place) <= CENTRED * row[0].size for middle, place in zip(middles, own, strict=True)
    )
    return labels if fits else []


def parted_second_lines(row: Sequence[Text], texts: Sequence[Text]) -> dict[Text, Text]:
    """Where the second lines of neighbouring labels were read as one text: each part, with that whole."""
    middles = [boxes.centre(label.box)[0] for label in row]
    found: dict[Text, Text] = {}
    for text in texts:
        parts = _parts(text, middles) if text.angle == 0 and text not in row else []
        if len(parts) > 1 and all(any(is_next_line(label, part) for label in row) for part in parts):
            found |= dict.fromkeys(parts, text)
    return found


def _nearest(at: float, places: Sequence[float]) -> float:
    return min(places, key=lambda place: abs(place - at))


def _parts(text: Text, places: Sequence[float]) -> list[Text]:
    if not text.words:
        return [text]
    left, top, right, bottom = text.box
    spans = [(left + a * (right - left), left + b * (right - left)) for a, b in text.words]
    words = zip(text.text.split(), spans, strict=True)
    parts = []
    for _, group in groupby(words, lambda word: _nearest(sum(word[1]) / 2, places)):
        names, own = zip(*group, strict=True)
        start, end, level = own[0][0], own[-1][1], text.start[1]
        box = (start, top, end, bottom)
        parts.append(
            replace(text, text=" ".join(names), box=box, start=(start, level), end=(end, level), words=())
        )
    return parts
