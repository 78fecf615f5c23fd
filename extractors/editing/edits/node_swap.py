"""Exchanges the texts of two boxes of a flowchart."""

from collections.abc import Iterator, Sequence

from extractors.editing.changes import Changes, Label, padded
from extractors.editing.mentions import refuse_mentions
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.page import Text, boxes
from storage.records.geometry import Box
from storage.records.reading import Reading
from storage.records.variants import Edit

LIKE_SIZE = 1.1
"""The ratio up to which two texts look equally large."""
MARGIN = 0.25
"""Ems between a text and its box, at least."""


def plans(edit: Edit, sheets: Sequence[Sheet], readings: Sequence[Reading]) -> Iterator[list[Changes]]:
    yield [_swap(sheet, reading, edit.names) for sheet, reading in zip(sheets, readings, strict=True)]


def _swap(sheet: Sheet, reading: Reading, names: Sequence[str]) -> Changes:
    changes, nodes = Changes(), reading.graph.nodes if reading.graph else ()
    found = [(node.text, node.bbox) for node in nodes if node.text in names and node.bbox]
    if sorted(name for name, _ in found) != sorted(names):
        refuse_mentions(sheet, names, ())
        return changes
    runs = [_runs(sheet, box) for _, box in found]
    # A line of another box's text may be the same as one of these names.
    worded = [run for node in nodes if node.bbox for run in _runs(sheet, node.bbox)]
    refuse_mentions(sheet, names, worded)
    first, second = map(sheet.label, runs)
    turned = len({run.angle for own in runs for run in own}) > 1
    if turned or max(first.size, second.size) > LIKE_SIZE * min(first.size, second.size):
        raise UnfitError("unlike_labels")
    _move(first, second, found[1][1], changes)
    _move(second, first, found[0][1], changes)
    return changes


def _runs(sheet: Sheet, box: Box) -> list[Text]:
    return [text for text in sheet.page.texts if boxes.holds(box, boxes.centre(text.box))]


def _move(label: Label, slot: Label, box: Box, changes: Changes) -> None:
    (x, y), (to_x, to_y) = boxes.centre(label.box), boxes.centre(slot.box)
    changes.move(label, (to_x - x, to_y - y), room=padded(box, -MARGIN * label.size), slot=slot)
