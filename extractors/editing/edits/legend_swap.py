"""Exchanges two names in every legend that has them. Lengths are in ems of the names."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, product

from msgspec import Struct

from extractors.charts.entries import Entry
from extractors.charts.legends import Legend
from extractors.charts.looks import color_of
from extractors.editing.changes import Changes, Label, alignment, anchor, padded
from extractors.editing.mentions import refuse_kin, refuse_mentions
from extractors.editing.ordering import is_ordered
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.page import boxes
from storage.records.geometry import Box
from storage.records.reading import Reading
from storage.records.variants import Edit

IN_LINE = 0.3
"""By how much the swatches of one column, or the steps between even columns, may differ."""
UNNOTICED = 0.4
"""By how much the entries may grow or shrink within their frame."""
SWATCH_REACH = 0.3
"""By which a curve's control points or a marker's ink stand out of a swatch's box."""


class _Item(Struct, frozen=True, eq=False):
    name: str | None
    color: str | None
    text: Label
    swatch: Label
    baseline: float


class _Key(Struct, frozen=True):
    """A legend with both names."""

    columns: list[list[_Item]]
    other: dict[_Item, _Item]
    frame: Box | None


def plans(edit: Edit, sheets: Sequence[Sheet], _: Sequence[Reading]) -> Iterator[list[Changes]]:
    """The names move if they can. Otherwise their swatches do, which binds them the same way."""
    keys = [_keys(sheet, edit.names) for sheet in sheets]
    if not any(keys):
        raise UnfitError("not_found")
    for key, sheet in product((key for own in keys for key in own), sheets):
        refuse_kin(sheet, {item.name or "": item.color for item in key.other})
    names = ([item.name or "" for column in key.columns for item in column] for own in keys for key in own)
    ways = (_move_swatches, _move_names) if any(map(is_ordered, names)) else (_move_names, _move_swatches)
    for way in ways:
        changes = [Changes() for _ in sheets]
        if all(way(key, one) for own, one in zip(keys, changes, strict=True) for key in own):
            yield changes


def _keys(sheet: Sheet, names: Sequence[str]) -> list[_Key]:
    legends = [
        legend
        for legend in (sheet.layout.legends if sheet.layout else ())
        if sorted(str(entry.name) for entry in legend.entries if entry.name in names) == sorted(names)
    ]
    # Another entry's name may have one of these as a line of its own.
    refuse_mentions(sheet, names, sheet.runs(t for one in legends for e in one.entries for t in e.texts))
    return [_key(sheet, legend, names) for legend in legends]


def _key(sheet: Sheet, legend: Legend, names: Sequence[str]) -> _Key:
    items = [_item(sheet, entry, legend) for entry in legend.entries]
    columns: list[list[_Item]] = []
    for item in sorted(items, key=_middle):
        if not columns or _middle(item) - _middle(columns[-1][-1]) > item.text.size:
            columns.append([])
        columns[-1].append(item)
    first, second = (item for item in items if item.name in names)
    framed = len(legend.shapes) > sum(len(entry.swatch) for entry in legend.entries)
    columns = [sorted(column, key=lambda item: item.baseline) for column in columns]
    return _Key(columns, {first: second, second: first}, sheet.shown(legend.box) if framed else None)


def _item(sheet: Sheet, entry: Entry, legend: Legend) -> _Item:
    text, box = sheet.label(sheet.runs(entry.texts)), sheet.shown(entry.box)
    # The reader takes only as much of a swatch as tells its look, such as one of two small bars.
    left, _, right, _ = padded(boxes.union([box, text.box]), SWATCH_REACH * text.size)
    _, top, _, bottom = padded(box, SWATCH_REACH * text.size)
    reach = left - text.size, top, right + text.size, bottom
    others = set(sheet.inks_of((s for s in legend.shapes if s not in entry.swatch), reach))
    own = sheet.inks_of(entry.swatch, reach)
    inks = [ink for ink in sheet.with_neighbours(own, reach) if ink in own or ink not in others]
    if not inks:
        raise UnfitError("not_found")
    swatch = Label(tuple(inks), boxes.union(ink.box for ink in inks), text.size)
    return _Item(entry.name, color_of(entry.look), text, swatch, sheet.shown(entry.texts[0].box)[3])


def _middle(item: _Item) -> float:
    return boxes.centre(item.swatch.box)[0]


def _width(item: _Item) -> float:
    return boxes.extent(item.text.box, 0)


def _move_names(key: _Key, changes: Changes) -> bool:
    """Columns that are as wide as their longest names are set again, as the plotting program would set them."""
    first, second = key.other
    em = first.text.size
    if abs(boxes.extent(first.text.box, 1) - boxes.extent(second.text.box, 1)) > em / 2:
        return False
    growths = [
        max(_width(key.other.get(item, item)) for item in column) - max(map(_width, column))
        for column in key.columns
    ]
    steps = [_middle(b[0]) - _middle(a[0]) for a, b in pairwise(key.columns)]
    trailing = _middle(first) > first.text.box[0]
    if trailing or (len(steps) > 1 and max(steps) - min(steps) <= IN_LINE * em < _unevenness(key)):
        growths = [0.0] * len(growths)
    if key.frame and abs(sum(growths)) > UNNOTICED * em:
        return False
    starts = accumulate(growths[:-1], initial=-sum(growths) / 2)
    for column, start, growth in zip(key.columns, starts, growths, strict=True):
        share = alignment([item.text.box for item in column], em, float(trailing))
        for slot in column:
            item = key.other.get(slot, slot)
            # Outlined names start where their ink does, so within a column they keep their own margins.
            apart = 0 if item in column else anchor(slot.text.box, share) - anchor(item.text.box, share)
            across = apart + start + share * growth
            if item is not slot or round(across, 3):
                changes.move(
                    item.text, (across, slot.baseline - item.baseline), room=key.frame, slot=slot.text
                )
            if round(start, 3):
                changes.move(slot.swatch, (start, 0))
    return True


def _unevenness(key: _Key) -> float:
    """Columns of even width show that it is fixed only if their names differ in length."""
    widths = [max(map(_width, column)) for column in key.columns[:-1]]
    return max(widths) - min(widths)


def _move_swatches(key: _Key, changes: Changes) -> bool:
    for item, slot in key.other.items():
        (x, y), (to_x, to_y) = boxes.centre(item.swatch.box), boxes.centre(slot.swatch.box)
        changes.move(item.swatch, (to_x - x, to_y - y))
        if item.text.color != slot.text.color:
            changes.move(item.text, (0, 0), slot=slot.text)
    return True
