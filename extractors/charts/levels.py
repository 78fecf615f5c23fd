"""Category labels that take two rows: staggered to make room, or with the names of their groups below."""

from collections.abc import Sequence
from statistics import fmean

from msgspec.structs import replace

from extractors.charts.sides import Side
from extractors.page import Text, boxes
from storage.records.geometry import Box

ROW_GAP = 2.5
"""Ems from the first row to the second, at most."""
TOUCHING = 0.1
"""Ems by which the rows may overlap."""
CENTRED = 0.3
"""Ems by which a label may miss its tick mark."""


def second_row(side: Side, labels: Sequence[Text], texts: Sequence[Text]) -> list[Text]:
    """The nearest row of texts beyond the labels, in order of page coordinate."""
    band: Box = boxes.union(label.box for label in labels)
    beyond = [
        text for text in texts if -TOUCHING * text.size <= side.near(band, text.box) <= ROW_GAP * text.size
    ]
    if not beyond:
        return []
    first = min(beyond, key=lambda text: side.near(band, text.box))
    row = [text for text in beyond if side.near(first.box, text.box) < 0 and text.size == first.size]
    return sorted(row, key=lambda text: side.middle(text.box))


def is_staggered(side: Side, labels: Sequence[Text], row: Sequence[Text], marks: Sequence[float]) -> bool:
    """Whether the two rows take turns in naming the marks."""
    both = sorted([*labels, *row], key=lambda text: side.middle(text.box))
    return (
        len(row) > 1
        and list(row) in (both[::2], both[1::2])
        and all(text.size == labels[0].size for text in row)
        and all(any(abs(side.middle(t.box) - mark) <= CENTRED * t.size for mark in marks) for t in both)
    )


def is_stacked(side: Side, labels: Sequence[Text], row: Sequence[Text]) -> bool:
    """Whether each label has one of the second row under it."""
    return len(row) == len(labels) and all(
        upper.angle == lower.angle == 0
        and abs(side.middle(upper.box) - side.middle(lower.box)) <= CENTRED * lower.size
        for upper, lower in zip(labels, row, strict=True)
    )


def grouped(
    side: Side, labels: Sequence[Text], positions: Sequence[float], row: Sequence[Text]
) -> list[Text]:
    """Labels that repeat, each with its group's name in front. Empty unless every group has one at its middle."""
    if len(row) < 2 or len(labels) % len(row):
        return []
    size = len(labels) // len(row)
    if size < 2 or any(label.text != labels[index % size].text for index, label in enumerate(labels)):
        return []
    slack = (positions[1] - positions[0]) / 2
    for index, name in enumerate(row):
        if abs(side.middle(name.box) - fmean(positions[index * size : (index + 1) * size])) > slack:
            return []
    return [replace(label, text=f"{row[i // size].text}, {label.text}") for i, label in enumerate(labels)]
