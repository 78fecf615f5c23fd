"""Finds text that an edit leaves alone, and that would then contradict it."""

import re
from collections.abc import Collection, Iterable, Mapping
from itertools import permutations

from extractors.charts.looks import color_of, is_grey
from extractors.charts.numbers import is_number
from extractors.charts.paragraphs import merged, paragraph
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.page import Text, boxes

SHORTEST_WORD = 3
"""Letters. Shorter words are shared by chance."""
_WORD = re.compile(r"(?<!\w)-\d+|[^\W_]+")


def refuse_mentions(sheet: Sheet, names: Iterable[str], edited: Collection[Text]) -> None:
    """A text that is just the name may label the same thing. So may a remark on the plot that holds the name."""
    plots = sheet.layout.plots if sheet.layout else ()
    legends = sheet.layout.legends if sheet.layout else ()
    frames = [sheet.shown(plot.box) for plot in plots]
    rulers = [ruler for plot in plots for ruler in plot.rulers()]
    # An axis's numbers and its label name quantities, and not series.
    quantities = [t for r in rulers for t in (r.label_runs if r.axis.scale == "category" else r.texts)]
    keyed = set(sheet.runs(text for legend in legends for entry in legend.entries for text in entry.texts))
    spared = {*edited, *sheet.runs(quantities)}
    others = [text for text in sheet.page.texts if text not in spared]
    for name in names:
        starts = (text for text in others if name.startswith(f"{text.text} "))
        if any(merged(paragraph(text, others)).text == name for text in starts):
            raise UnfitError("name_elsewhere", name)
        word = re.compile(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", re.IGNORECASE)
        for text in others:
            remark = text not in keyed and any(boxes.holds(frame, text.start) for frame in frames)
            if word.fullmatch(text.text) or (remark and not is_number(name) and word.search(text.text)):
                raise UnfitError("name_elsewhere", text.text)


def refuse_kin(sheet: Sheet, colors: Mapping[str, str | None]) -> None:
    """`colors` are those of two names. Another entry, or a whole panel, may share one's colour and words.

    "Ours, smoothed" in the colour of "Ours" is such an entry, and would then stand by the wrong name.
    """
    if not sheet.layout:
        return
    layout = sheet.layout
    entries = [entry for legend in layout.legends for entry in legend.entries]
    others = [(e.name, {color_of(e.look)}) for e in entries if e.name and e.name not in colors]
    for plot in (plot for plot in layout.plots if plot.title):
        inside = [shape for shape in layout.shapes if boxes.holds(plot.box, boxes.centre(shape.box))]
        paints = (paint for s in inside for paint in (s.fill, s.stroke and s.stroke.paint) if paint)
        others.append((plot.title or "", {paint.color for paint in paints}))
    for name, rival in permutations(colors):
        own = _words(name) - _words(rival)
        for note in (note.text for plot in layout.plots for note in plot.notes):
            # A remark with a number, such as "Ours +3%", states a result.
            if any(map(str.isdigit, note)) and any(
                len(w) >= SHORTEST_WORD and w.isalpha() for w in own & _words(note)
            ):
                raise UnfitError("name_elsewhere", note)
        for text, shown in others if not is_grey(colors[name]) else ():
            if colors[name] in shown and colors[rival] not in shown and own & _words(text):
                raise UnfitError("name_elsewhere", text)


def _words(text: str) -> set[str]:
    return set(_WORD.findall(text.casefold()))
