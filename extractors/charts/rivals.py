"""Weighs the two readings of a row of entries, where each swatch lies between two texts. Lengths are in ems."""

from collections.abc import Collection, Sequence

from extractors.charts.entries import Entry
from extractors.page import Text, boxes

SAME_GAP = 0.25
"""Gaps that differ by less do not say which text a swatch belongs to."""
HEADING_SIZE = 1.05
"""Times the size of a legend's names. A larger text is not one of them."""


def leaves_doubt(chosen: Sequence[Entry], rival: Sequence[Entry], claimed: Collection[Text]) -> bool:
    """Whether `rival` may be the right reading. `claimed` are the texts of all the chosen legends."""
    margins = [
        _gap(other) - _gap(entry)
        for entry in chosen
        for other in rival
        if other.texts[0] is not entry.texts[0] and not set(entry.swatch).isdisjoint(other.swatch)
    ]
    names = {entry.texts[0] for entry in chosen}
    # A text beside one swatch of a column offers no other reading of the column.
    in_play = len(rival) >= len(chosen) or any(other.texts[0] in names for other in rival)
    if not margins or not in_play or min(margins) >= SAME_GAP:
        return False
    if any(other.texts[0] not in claimed and not _is_heading(other, chosen) for other in rival):
        return True
    # The chosen reading leaves no name over, but its one entry more could come of a stray label and a data point.
    gaps = [_gap(entry) for entry in chosen]
    usual = max(gaps) - min(gaps) < SAME_GAP and chosen[0].box[0] < chosen[0].texts[0].box[0]
    return len(chosen) <= len(rival) + 1 and not usual and min(margins) <= -SAME_GAP


def _is_heading(other: Entry, chosen: Sequence[Entry]) -> bool:
    """It stands before the row, and is larger than the names or ends in a colon."""
    text = other.texts[0]
    larger = text.size > HEADING_SIZE * max(entry.texts[0].size for entry in chosen)
    return text.box[0] < other.box[0] and (larger or text.text.endswith(":"))


def _gap(entry: Entry) -> float:
    return min(boxes.distance(entry.box, text.box) for text in entry.texts) / entry.texts[0].size
