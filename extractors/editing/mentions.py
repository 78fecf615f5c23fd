"""Finds text that an edit leaves alone, and that would then contradict it."""

import re
from collections.abc import Collection, Iterable

from extractors.charts.numbers import is_number
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.page import Text, boxes


def refuse_mentions(sheet: Sheet, names: Iterable[str], edited: Collection[Text]) -> None:
    """A text that is just the name may label the same thing. So may a remark on the plot that holds the name."""
    plots = sheet.layout.plots if sheet.layout else ()
    legends = sheet.layout.legends if sheet.layout else ()
    frames = [sheet.shown(plot.box) for plot in plots]
    rulers = [ruler for plot in plots for ruler in plot.rulers()]
    # An axis's numbers and its label name quantities, and not series.
    quantities = [t for r in rulers for t in (r.label_runs if r.axis.scale == "category" else r.texts)]
    keyed = set(sheet.runs(text for legend in legends for entry in legend.entries for text in entry.texts))
    others = set(sheet.page.texts) - set(edited) - set(sheet.runs(quantities))
    for name in names:
        word = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", re.IGNORECASE)
        for text in others:
            remark = text not in keyed and any(boxes.holds(frame, text.start) for frame in frames)
            if word.fullmatch(text.text) or (remark and not is_number(name) and word.search(text.text)):
                raise UnfitError("name_elsewhere")
