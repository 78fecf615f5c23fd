"""Finds the label along one side of a frame, with all its lines."""

import re
from collections.abc import Sequence

from extractors.charts.numbers import is_number, resembles_multiplier
from extractors.charts.paragraphs import adjoins, is_loose_line, is_spaced_line, merged, paragraph
from extractors.charts.sides import Side
from extractors.page import Text, boxes
from extractors.page.model import UNKNOWN
from storage.records.geometry import Box

LABEL_REACH = 3.6
"""Ems from the tick labels to the axis label."""
TITLE_REACH = 3.2
"""Ems from the frame to its title."""
HUGGING = 1.5
"""Ems. A label this near to the tick labels is theirs, even where another panel is nearer."""
OFF_CENTRE = 0.12
"""Of the side's length. A text farther from the middle is about something else."""
FLUSH = 0.6
"""Ems by which a title may miss the frame's left edge, or a label the middle of the panels that share it."""

SUBCAPTION = re.compile(r"\(?(?:[a-l]|[1-9])\)( .*)?")
_PER_CENT = ("%", "(%)", "[%]")
_EQUATION = re.compile(r"\w ?= ?[\d.,]+")
_ITEM = re.compile(r"\w\)")
_BRACKETED = re.compile(r"(?!\([a-zA-Z]\))[(\[][^()]*[)\]]")
_REPEATED = re.compile(r"(.{4,}?)(?: ?\1)+")


def is_partial(runs: Sequence[Text], free: Sequence[Text], places: Sequence[Box]) -> bool:
    """Whether words that nothing has taken adjoin a label, which may then be only a part of itself."""
    return any(
        text not in runs
        and any(adjoins(run, text) for run in runs)
        and not (SUBCAPTION.fullmatch(text.text) or is_number(text.text) or resembles_multiplier(text.text))
        and not any(boxes.holds(place, boxes.centre(text.box)) for place in places)
        for text in free
    )


def spelled(runs: Sequence[Text]) -> str | None:
    if not runs or UNKNOWN in (text := merged(runs).text):
        return None
    if sum(map(text.count, "([")) != sum(map(text.count, ")]")) and not _ITEM.match(text):
        # The rest of it was not found.
        return None
    # The labels of stacked panels may touch, and then read as one.
    repeated = _REPEATED.fullmatch(text)
    return repeated[1] if repeated else text


def _is_in_a_row(runs: Sequence[Text], texts: Sequence[Text]) -> bool:
    """A label stands alone. Words side by side are a legend whose swatches were not recognised, or remarks."""
    first = runs[0]
    return any(
        text not in runs
        and text.angle == first.angle == 0
        and text.size == first.size
        and abs(text.box[3] - first.box[3]) <= first.size / 10
        and not SUBCAPTION.fullmatch(text.text)
        and (sum(char.isalpha() for char in text.text) > 1 or _EQUATION.fullmatch(text.text))
        for text in texts
    )


def _with_spaced_lines(runs: list[Text], texts: Sequence[Text]) -> list[Text]:
    """Only for turned labels: under an upright one, such a line is as likely a caption."""
    while before := next((t for t in texts if t not in runs and is_spaced_line(t, runs[0])), None):
        runs = [before, *runs]
    while after := next((t for t in texts if t not in runs and is_spaced_line(runs[-1], t)), None):
        runs = [*runs, after]
    return runs


def _with_unit_or_name(runs: list[Text], texts: Sequence[Text]) -> list[Text]:
    """A line in brackets belongs to the line before it, also if it is smaller or set apart."""
    rest = [text for text in texts if text not in runs]
    if _BRACKETED.fullmatch(merged(runs).text):
        names = [text for text in rest if is_loose_line(text, runs[0])]
        return paragraph(names[0], rest) + runs if names else runs
    return runs + [text for text in rest if _BRACKETED.fullmatch(text.text) and is_loose_line(runs[-1], text)]


def beyond(inner: Box, span: Box, side: Side, texts: Sequence[Text]) -> list[Text]:
    """The texts outside `inner` and along `span`, nearest first."""
    found = [
        text
        for text in texts
        if side.near(inner, text.box) >= -0.3 * text.size
        and span[side.along] <= side.middle(text.box) <= span[side.along + 2]
    ]
    return sorted(found, key=lambda text: side.near(inner, text.box))


def could_be_label(text: Text, inner: Box, side: Side, reach: float) -> bool:
    upright = text.angle == 0 or (side.along == 1 and text.angle in (90, 270))
    worded = any(char.isalpha() or char == UNKNOWN for char in text.text) or text.text in _PER_CENT
    return upright and worded and side.near(inner, text.box) <= reach * text.size


def label_at_end(frame: Box, inner: Box, side: Side, texts: Sequence[Text]) -> list[Text]:
    """The nearest label beyond `inner`, if it ends at the right or the top of the frame, as ROOT sets it."""
    within = beyond(inner, frame, side, texts)
    seeds = (t for t in within if could_be_label(t, inner, side, LABEL_REACH) and t.angle == 90 * side.along)
    seed = next((text for text in seeds if not resembles_multiplier(text.text)), None)
    if not seed:
        return []
    runs, end = paragraph(seed, within), 1 if side.along else 2
    return runs if abs(boxes.union(run.box for run in runs)[end] - frame[end]) <= FLUSH * seed.size else []


def find_label(
    frame: Box, inner: Box, side: Side, reach: float, places: Sequence[Box], texts: Sequence[Text]
) -> list[Text]:
    """The nearest label beyond `inner` that is centred on the frame."""
    others = [place for place in places if not boxes.meets(place, frame, -1)]
    within = beyond(inner, frame, side, texts)
    for seed in (text for text in within if could_be_label(text, inner, side, reach)):
        runs = paragraph(seed, within)
        runs = runs if side is Side.TOP else _with_unit_or_name(runs, within)
        runs = _with_spaced_lines(runs, within) if seed.angle else runs
        box, gap = boxes.union(run.box for run in runs), side.near(inner, seed.box)
        nearer = any(boxes.distance(box, o) < min(gap, boxes.distance(box, frame)) for o in others)
        nearer = nearer or any(boxes.holds(other, boxes.centre(box)) for other in others)
        if nearer and side is not Side.TOP and not (seed.angle == 90 and gap <= HUGGING * seed.size):
            continue
        miss = abs(side.middle(box) - side.middle(frame))
        flush = side is Side.TOP and abs(box[0] - frame[0]) <= FLUSH * seed.size
        if flush or miss <= OFF_CENTRE * boxes.extent(frame, side.along):
            return [] if _is_in_a_row(runs, within) else runs
    return []
