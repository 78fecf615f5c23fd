"""How near a number or a range is to its key, as Hong et al. (2025) measure it."""

import math
from fractions import Fraction

from msgspec import Struct

from qa_generation.answers import Range


class Overlaps(Struct, frozen=True):
    """Each from 0 to 1."""

    percent_overlap: float
    """1 if one range holds the other, else the shared length over the whole span."""
    jaccard: float
    dice: float
    overlap: float


OVERLAPS = Overlaps.__struct_fields__


def relative_error(value: float, wanted: float) -> float | None:
    """Undefined for a key of 0."""
    error = abs((value - wanted) / wanted) if wanted else math.inf
    return error if math.isfinite(error) else None


def overlaps(first: Range, second: Range) -> Overlaps:
    # Fractions, since a length can be more than a float holds.
    lows, highs = [Fraction(first.low), Fraction(second.low)], [Fraction(first.high), Fraction(second.high)]
    span, shared = max(highs) - min(lows), min(highs) - max(lows)
    if shared < 0:
        return Overlaps(0, 0, 0, 0)
    if not span:
        return Overlaps(1, 1, 1, 1)
    lengths = [high - low for low, high in zip(lows, highs, strict=True)]
    nested, jaccard = shared == min(lengths), float(shared / span)
    return Overlaps(
        percent_overlap=1.0 if nested else jaccard,
        jaccard=jaccard,
        dice=float(2 * shared / sum(lengths)),
        overlap=1.0 if nested else float(shared / min(lengths)),
    )
