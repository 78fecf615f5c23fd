"""Weighs the two readings of a row of entries, where each swatch lies between two texts. Lengths are in ems."""

from collections.abc import Collection, Sequence

from extractors.charts.entries import Entry
from extractors.page import Text, boxes

SAME_GAP = 0.25
"""Gaps that differ by less do not say which text a swatch belongs to."""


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
    if not all(other.texts[0] in claimed for other in rival):
        return True
    # The chosen reading leaves no text over, but it could begin with a stray label and end with a data point.
    gaps = [_gap(entry) for entry in chosen]
    usual = max(gaps) - min(gaps) < SAME_GAP and chosen[0].box[0] < chosen[0].texts[0].box[0]
    return not usual and min(margins) <= -SAME_GAP


def _gap(entry: Entry) -> float:
    return min(boxes.distance(entry.box, text.box) for text in entry.texts) / entry.texts[0].size
