"""A curve column by column, for questions about its whole course."""

import numpy as np
from msgspec import Struct
from scipy.ndimage import maximum_filter1d, minimum_filter1d

from qa_generation.computed.view.spots import aim_in
from qa_generation.computed.view.traces import Pixels, Trace
from storage.records.geometry import Box


class Profile(Struct, frozen=True, eq=False):
    """Levels for each pixel column of the plot, from its left edge. NaN where the curve is not to be seen."""

    middle: Pixels
    low: Pixels
    high: Pixels
    """The least and greatest level that an eye aiming at the column may land on."""
    first: int
    last: int
    """The columns where the curve starts and ends within the plot."""


def profile_of(trace: Trace, area: Box) -> Profile:
    step = 1 if trace.along[-1] >= trace.along[0] else -1
    along = np.maximum.accumulate(trace.along[::step]) - area[0]
    levels = np.sign(trace.ruler.slope) * trace.across[::step]
    columns = np.arange(round(area[2] - area[0]) + 1)
    middle = np.interp(columns, along, levels)
    # A spike may be narrower than a column.
    low, high, nearest = middle.copy(), middle.copy(), np.rint(along).astype(int)
    inside = (nearest >= 0) & (nearest < len(columns))
    np.minimum.at(low, nearest[inside], levels[inside])
    np.maximum.at(high, nearest[inside], levels[inside])
    width = 2 * round(aim_in(area)) + 1
    low, high = minimum_filter1d(low, width, mode="nearest"), maximum_filter1d(high, width, mode="nearest")
    first, last = (int(np.clip(end, 0, columns[-1])) for end in nearest[[0, -1]])
    unseen = (np.interp(columns, along, ~trace.visible[::step]) > 0) | (columns < first) | (columns > last)
    for array in (middle, low, high):
        array[unseen] = np.nan
    return Profile(middle, low, high, first, last)
