"""Finds the texts that are the tick labels on one side of a frame."""

from collections.abc import Sequence
from itertools import pairwise
from math import inf

from msgspec.structs import replace

from extractors.charts.crowding import parted, parted_second_lines
from extractors.charts.levels import grouped, is_stacked, is_staggered, second_row
from extractors.charts.numbers import is_number, tick_values
from extractors.charts.paragraphs import is_next_line, merged, paragraph
from extractors.charts.rules import MAX_MARK_LENGTH, Rule
from extractors.charts.scales import fit_scale
from extractors.charts.sides import Side
from extractors.charts.ticks import (
    AT_EDGE,
    LABEL_OVERHANG,
    SNAP,
    STRAY,
    Ticks,
    anchor,
    grid_lines,
    mark_sets,
    place_labels,
    tick_marks,
)
from extractors.page import Text
from storage.records.geometry import Box

LABEL_REACH = 2.6
"""Ems from the frame to its tick labels, at most."""
POINT_WIDTH = 0.45
"""Ems that a decimal point takes, at most."""
SAME_SIZE = 0.25
"""The share by which the sizes of one axis's labels may differ."""


def find_ticks(frame: Box, side: Side, texts: Sequence[Text], rules: Sequence[Rule]) -> Ticks | None:
    beside = [text for text in texts if _is_beside(frame, side, text)]
    seeds = sorted(
        (
            text
            for text in beside
            if side.near(frame, text.box) <= LABEL_REACH * text.size + MAX_MARK_LENGTH / 2
        ),
        key=lambda text: side.near(frame, text.box),
    )
    # A stray text, such as a multiplier or a neighbour's label, may lie nearer than the row.
    for seed in seeds[:3]:
        row = sorted((t for t in beside if _in_row(frame, side, seed, t)), key=lambda t: anchor(side, t))
        if len(row) > 1:
            if side is Side.LEFT and any(_is_tail(label, beside) for label in row):
                return None
            row = _without_axis_label(frame, side, row, rules)
            ticks = _placed(frame, side, _without_strays(frame, side, row, rules), beside, rules)
            ticks = _without_remark(frame, side, row, ticks, rules)
            ticks = _with_parted_labels(frame, side, row, ticks, rules)
            return _with_second_row(frame, side, ticks, beside, rules) if ticks else None
    return None


def _placed(
    frame: Box, side: Side, row: Sequence[Text], beside: Sequence[Text], rules: Sequence[Rule]
) -> Ticks | None:
    wholes = {} if side.along else parted_second_lines(row, beside)
    lines = [*(text for text in beside if text not in wholes.values()), *wholes]
    ticks = place_labels(frame, side, _labels(side, row, lines), rules)
    return ticks and replace(ticks, runs=tuple(dict.fromkeys(wholes.get(run, run) for run in ticks.runs)))


def _without_remark(
    frame: Box, side: Side, row: Sequence[Text], ticks: Ticks | None, rules: Sequence[Rule]
) -> Ticks | None:
    """One number in a colour of its own, off the marks, gives the level of a reference line."""
    if (ticks and ticks.exact) or not all(is_number(text.text) for text in row):
        return ticks
    plain = [[text] for text in row if sum(other.color == text.color for other in row) > 1]
    rest = place_labels(frame, side, plain, rules) if len(row) - 1 == len(plain) > 2 else None
    return rest if rest and rest.exact else ticks


def _with_parted_labels(
    frame: Box, side: Side, row: Sequence[Text], ticks: Ticks | None, rules: Sequence[Rule]
) -> Ticks | None:
    if side.along or not any(text.words for text in row) or (ticks and len(ticks.runs) > len(row)):
        return ticks
    for places in mark_sets(frame, side, rules, 0):
        labels = parted(row, [round(place, 2) for place in places])
        if labels and (found := place_labels(frame, side, [[label] for label in labels], rules)):
            return Ticks(found.labels, found.positions, found.exact, tuple(row))
    return ticks


def _is_tail(label: Text, texts: Sequence[Text]) -> bool:
    """Digits that closely follow other digits are the end of a number whose point was not found."""
    return label.text.isdigit() and any(
        text.text.lstrip("-").isdigit()
        and text.angle == label.angle == 0
        and 0 <= label.box[0] - text.box[2] <= POINT_WIDTH * label.size
        and abs(label.box[3] - text.box[3]) <= AT_EDGE * label.size
        for text in texts
    )


def _without_strays(frame: Box, side: Side, row: list[Text], rules: Sequence[Rule]) -> list[Text]:
    """A number past the end of the side, with no mark of this frame at it, is the next panel's."""
    low, high = frame[side.along], frame[side.along + 2]
    strays = [
        text
        for text in (row[0], row[-1])
        if text.angle % 90 == 0
        and is_number(text.text)
        and not low - STRAY * text.size <= side.middle(text.box) <= high + STRAY * text.size
    ]
    if not strays:
        return row
    marks = [rule.at for rule in tick_marks(frame, side, rules)] + grid_lines(frame, side, rules)
    strays = [t for t in strays if all(abs(mark - side.middle(t.box)) > SNAP * t.size for mark in marks)]
    return [text for text in row if text not in strays] if marks and len(row) - len(strays) > 1 else row


def _without_axis_label(frame: Box, side: Side, row: list[Text], rules: Sequence[Rule]) -> list[Text]:
    """One word with no mark, among numbers that each have one, names the axis."""
    words = [text for text in row if not is_number(text.text)]
    if len(words) != 1 or len(row) < 4 or not words[0].text.isalpha():
        return row
    marks = [rule.at for rule in tick_marks(frame, side, rules)]
    marked = [t for t in row if any(abs(mark - side.middle(t.box)) <= SNAP * t.size for mark in marks)]
    return marked if marked == [text for text in row if text not in words] else row


def _with_second_row(
    frame: Box, side: Side, ticks: Ticks, beside: Sequence[Text], rules: Sequence[Rule]
) -> Ticks:
    names = [label.text for label in ticks.labels]
    repeated = len(set(names)) < len(names)
    row = second_row(side, ticks.labels, beside)
    if not repeated and all(map(is_number, names)) and not _are_first_lines(side, ticks, row):
        return ticks
    if side is Side.BOTTOM and is_stacked(side, ticks.labels, row) and len({t.text for t in row}) == len(row):
        # Small print, such as the size of a sample, is a note on the name.
        if row[0].size > (1 + SAME_SIZE / 2) * ticks.labels[0].size:
            return Ticks(tuple(row), ticks.positions, False, (*ticks.runs, *row))
        if row[0].size == ticks.labels[0].size:
            whole = tuple(merged(pair) for pair in zip(ticks.labels, row, strict=True))
            return Ticks(whole, ticks.positions, False, (*ticks.runs, *row))
    if repeated:
        labels = grouped(side, ticks.labels, ticks.positions, row)
        return Ticks(tuple(labels), ticks.positions, False, (*ticks.runs, *row)) if labels else ticks
    marks = (
        [rule.at for rule in tick_marks(frame, side, rules)] + grid_lines(frame, side, rules) if row else []
    )
    if ticks.runs != ticks.labels or not is_staggered(side, ticks.labels, row, marks):
        return ticks
    both = sorted([*ticks.labels, *row], key=lambda text: side.middle(text.box))
    return place_labels(frame, side, [[text] for text in both], rules) or ticks


def _are_first_lines(side: Side, ticks: Ticks, row: Sequence[Text]) -> bool:
    """Numbers that fit no scale are names, and so may go on in the line under them."""
    if side is not Side.BOTTOM or not is_stacked(side, ticks.labels, row):
        return False
    values = tick_values([label.text for label in ticks.labels])
    return all(map(is_next_line, ticks.labels, row)) and not (
        values and fit_scale(values, ticks.positions, (), powers=False)
    )


def _is_beside(frame: Box, side: Side, text: Text) -> bool:
    if side.near(frame, text.box) < -0.1 * text.size:
        return False
    slack = LABEL_OVERHANG * text.size
    low, high = frame[side.along] - slack, frame[side.along + 2] + slack
    return low <= side.middle(text.box) <= high or low <= anchor(side, text) <= high


def _in_row(frame: Box, side: Side, seed: Text, text: Text) -> bool:
    return (
        text.angle == seed.angle
        and abs(text.size - seed.size) <= SAME_SIZE * max(seed.size, text.size) + 0.01
        and side.near(frame, text.box) < side.far(frame, seed.box)
        and side.far(frame, text.box) > side.near(frame, seed.box)
    )


def _labels(side: Side, row: Sequence[Text], beside: Sequence[Text]) -> list[list[Text]]:
    """The runs of each label. A category's name may take several lines."""
    if all(is_number(text.text) for text in row):
        return [[text] for text in row]
    if side.along == 0 and row[0].angle == 0:
        return [paragraph(text, _painted_along(text, row, beside), pieces=False) for text in row]
    joins = [is_next_line(a, b) or is_next_line(b, a) for a, b in pairwise(row)]
    labels = [[row[0]]]
    for text, join in zip(row[1:], joins, strict=True):
        if join and not all(joins):
            labels[-1].insert(len(labels[-1]) if is_next_line(labels[-1][-1], text) else 0, text)
        else:
            labels.append([text])
    return labels


def _painted_along(label: Text, row: Sequence[Text], texts: Sequence[Text]) -> list[Text]:
    """Those painted between the label's neighbours. The axis label may lie as near as a second line does."""
    before = max((other.order for other in row if other.order < label.order), default=-1)
    after = min((other.order for other in row if other.order > label.order), default=inf)
    return [text for text in texts if before <= text.order <= after and text not in row]
