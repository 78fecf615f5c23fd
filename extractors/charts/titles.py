"""Finds the labels of a plot's axes, and its title."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from extractors.charts.axes import Ruler
from extractors.charts.paragraphs import merged, paragraph
from extractors.charts.plots import Plot
from extractors.charts.sides import Side
from extractors.charts.ticks import label_box
from extractors.page import Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box

LABEL_REACH = 3.6
TITLE_REACH = 3.2
"""Ems from the tick labels to the axis label, and from the frame to its title."""
OFF_CENTRE = 0.12
"""Of the side's length. A text farther from the middle is about something else."""
FLUSH = 0.6
"""Ems by which a title may miss the frame's left edge, or a shared label the middle of its panels."""

_SUBCAPTION = re.compile(r"\(?[a-h]\)( .*)?")


def add_titles(plots: Sequence[Plot], texts: Sequence[Text]) -> list[Plot]:
    """`texts` are those that no axis or legend has taken."""
    places = [plot.box for plot in plots]
    labelled: dict[int, Ruler] = {}
    for plot in plots:
        for ruler in filter(None, (plot.x, plot.y, plot.y2)):
            if id(ruler) not in labelled:
                labelled[id(ruler)] = _with_label(ruler, places, texts)
    taken = {text for ruler in labelled.values() for text in ruler.texts}
    free = [text for text in texts if text not in taken]
    titles = [_find(plot.box, plot.box, Side.TOP, TITLE_REACH, places, free) for plot in plots]
    untitled = [plot for plot, title in zip(plots, titles, strict=True) if not title]
    return [
        replace(
            plot,
            x=labelled.get(id(plot.x)),
            y=labelled.get(id(plot.y)),
            y2=labelled.get(id(plot.y2)),
            title=None if _could_be_caption(plot, untitled) else _spelled(title),
        )
        for plot, title in zip(plots, titles, strict=True)
    ]


def _could_be_caption(plot: Plot, untitled: Sequence[Plot]) -> bool:
    """Under a panel without a title, a text is as likely that panel's caption as the next one's title."""
    x = boxes.centre(plot.box)[0]
    return any(other.box[3] <= plot.box[1] and other.box[0] <= x <= other.box[2] for other in untitled)


def _is_in_a_row(runs: Sequence[Text], texts: Sequence[Text]) -> bool:
    """A label stands alone. Words side by side are a legend whose swatches were not recognised."""
    first = runs[0]
    return any(
        text not in runs
        and text.angle == first.angle == 0
        and text.size == first.size
        and abs(text.box[3] - first.box[3]) <= first.size / 10
        and not _SUBCAPTION.fullmatch(text.text)
        and sum(char.isalpha() for char in text.text) > 1
        for text in texts
    )


def _spelled(runs: Sequence[Text]) -> str | None:
    text = merged(runs).text if runs else None
    return None if text is None or UNKNOWN in text else text


def _with_label(ruler: Ruler, places: Sequence[Box], texts: Sequence[Text]) -> Ruler:
    runs = _find(ruler.frame, label_box(ruler.ticks), ruler.side, LABEL_REACH, places, texts)
    if runs and _SUBCAPTION.fullmatch(merged(runs).text):
        return ruler
    return replace(ruler, axis=replace(ruler.axis, label=_spelled(runs)), texts=(*ruler.texts, *runs))


def _find(
    frame: Box, inner: Box, side: Side, reach: float, places: Sequence[Box], texts: Sequence[Text]
) -> list[Text]:
    """The nearest label beyond `inner` that is centred on the frame, or else on the row of panels that it is in."""
    others = [place for place in places if not boxes.meets(place, frame, -1)]
    row = boxes.union([frame, *(p for p in others if abs(p[side.index] - frame[side.index]) < 1)])
    beyond = [text for text in texts if side.near(inner, text.box) >= -0.3 * text.size]
    beyond.sort(key=lambda text: side.near(inner, text.box))
    slack = OFF_CENTRE * boxes.extent(frame, side.along)
    for span in [frame] if side is Side.TOP else [frame, row]:
        within = [t for t in beyond if span[side.along] <= side.middle(t.box) <= span[side.along + 2]]
        for seed in within:
            gap = side.near(inner, seed.box)
            upright = seed.angle == 0 or (side.along == 1 and seed.angle in (90, 270))
            if gap > reach * seed.size or not upright or not any(char.isalpha() for char in seed.text):
                continue
            runs = paragraph(seed, within)
            box = boxes.union(run.box for run in runs)
            nearer = any(boxes.distance(box, o) < min(gap, boxes.distance(box, frame)) for o in others)
            if nearer and span is frame and side is not Side.TOP:
                continue
            miss = abs(side.middle(box) - side.middle(span))
            flush = side is Side.TOP and abs(box[0] - frame[0]) <= FLUSH * seed.size
            if flush or miss <= (slack if span is frame else FLUSH * seed.size):
                return [] if span is frame and _is_in_a_row(runs, within) else runs
    return []
