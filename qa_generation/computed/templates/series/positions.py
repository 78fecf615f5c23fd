"""Answers that are read off the horizontal axis."""

from collections.abc import Sequence

import numpy as np

from qa_generation.computed.facts import Amount
from qa_generation.computed.view import Plot, Spot
from qa_generation.computed.view.traces import Pixels

# Reading errors either side of a position within which everything that could be taken for it must lie.
_BLUR = 1.25
# What comes within this share of a margin of a peak could be taken for it.
_AS_HIGH = 1 / 3
# Reading errors from a peak beyond which the curve must be a whole margin lower.
_FLANK = 3.5


def position_amount(plot: Plot, spot: Spot, ends: Sequence[float] = ()) -> Amount | None:
    """None unless it is well inside `ends`, by default the ticks: a blind guess takes an end, or zero."""
    track = plot.track
    if track is None:
        return None
    low, high = min(ends or track.ticks), max(ends or track.ticks)
    position = float(spot.position)
    guesses = (low, high) if track.log else (low, high, 0)
    if min(abs(track.pixel(position) - track.pixel(end)) for end in guesses) < 2 * track.error:
        return None
    return Amount(position, track.gauge(low, high), lopsided=True) if low < position < high else None


def is_sharp(plot: Plot, column: float, doubtful: Sequence[float] | Pixels) -> bool:
    """Whether the columns that could be taken for this one are all close to it."""
    blur = np.abs(np.asarray(doubtful) - column).max()
    return plot.track is not None and bool(blur <= _BLUR * plot.track.error)


def stands_out(plot: Plot, column: int, heights: Pixels) -> bool:
    """Whether a person would put the peak of `heights`, one for each column, at this column."""
    drops, columns = heights[column] - heights, np.arange(len(heights), dtype=float)
    flanks = np.abs(columns[drops < plot.margin] - column)
    if plot.track is None or not len(flanks) or flanks.max() > _FLANK * plot.track.error:
        return False
    return is_sharp(plot, column, columns[drops <= _AS_HIGH * plot.margin])
