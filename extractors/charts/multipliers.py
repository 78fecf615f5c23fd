"""Withholds the plots whose values a multiplier leaves in doubt: one that no axis took, or that two could own."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.axes import is_lone_offset
from extractors.charts.numbers import is_number
from extractors.charts.plots import Plot
from extractors.charts.sides import Side
from extractors.charts.ticks import label_box
from extractors.page import Text, boxes
from storage.records.geometry import Box

REACH = 3.0
"""Ems from an end of an axis, with its tick labels, within which a multiplier may be meant for it."""
SEATED = 0.7
"""Ems. A multiplier this near above a frame is that frame's, however near the panel above is."""

_POWER = re.compile(r"\(?(?:[^\w\s]|x)? ?(?:10\^\{?[-+]?\d+\}?|1[eE][-+]?\d+)\)?")
_FACTOR = re.compile(r"(?i)\(?(?:[×x] ?10[0,]*|(?:in )?(?:hundred|thousand|[mb]illion)s)\)?")


def with_sure_multipliers(plots: Sequence[Plot], texts: Sequence[Text]) -> list[Plot]:
    """`texts` are those that no legend has taken."""
    rulers = {id(ruler): ruler for plot in plots for ruler in plot.rulers()}.values()
    taken = {text for ruler in rulers for text in ruler.texts}
    free = [text for text in texts if text not in taken]
    loose = [text for text in free if _is_multiplier(text, free, plots)]
    claims = [text for ruler in rulers for text in ruler.multipliers]
    contested = [
        text
        for ruler in rulers
        for text in ruler.multipliers
        if claims.count(text) > 1 or (ruler.side.along and _hangs_from_another(text, ruler.frame, plots))
    ]
    return [
        replace(plot, fault="unsure_multiplier")
        if not plot.fault and _in_doubt(plot, loose, contested)
        else plot
        for plot in plots
    ]


def _is_multiplier(text: Text, texts: Sequence[Text], plots: Sequence[Plot]) -> bool:
    if not (_POWER.fullmatch(text.text) or _FACTOR.fullmatch(text.text)):
        return False
    inside = any(boxes.holds(plot.box, boxes.centre(text.box)) for plot in plots)
    if is_number(text.text):
        # A bare power may be a value written at a mark, or a colour bar's label.
        return not inside and is_lone_offset(text, texts)
    return not inside or "^" in text.text


def _hangs_from_another(text: Text, frame: Box, plots: Sequence[Plot]) -> bool:
    """MATLAB moves the multiplier of a vertical axis to its foot when the horizontal axis is on top."""
    gap = Side.TOP.near(frame, text.box)
    return gap > SEATED * text.size and any(
        plot.box[3] <= boxes.centre(text.box)[1] and boxes.distance(plot.box, text.box) < gap
        for plot in plots
    )


def _in_doubt(plot: Plot, loose: Sequence[Text], contested: Sequence[Text]) -> bool:
    for ruler in plot.rulers():
        if any(text in contested for text in ruler.multipliers):
            return True
        if ruler.multipliers or ruler.axis.scale == "category":
            continue
        side = ruler.side
        left, top, right, bottom = boxes.union([label_box(ruler.ticks), ruler.frame])
        edge = ruler.frame[side.index]
        if side.along:
            far = left if side is Side.LEFT else right
            ends = [boxes.around([(far, y), (edge, y)]) for y in (top, bottom)]
        else:
            ends = [boxes.around([(right, top if side is Side.TOP else bottom), (right, edge)])]
        if any(boxes.distance(t.box, end) <= REACH * t.size for t in (*loose, *contested) for end in ends):
            return True
    return False
