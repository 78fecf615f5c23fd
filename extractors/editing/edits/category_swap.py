"""Exchanges two tick labels on every category axis that has them."""

from collections.abc import Iterator, Sequence

from extractors.editing.changes import Changes
from extractors.editing.mentions import refuse_mentions
from extractors.editing.results import UnfitError
from extractors.editing.sheet import Sheet
from extractors.page import Text
from storage.records.reading import Reading
from storage.records.variants import Edit


def plans(edit: Edit, sheets: Sequence[Sheet], _: Sequence[Reading]) -> Iterator[list[Changes]]:
    yield [_swap(sheet, edit.names) for sheet in sheets]


def _swap(sheet: Sheet, names: Sequence[str]) -> Changes:
    """Each label keeps its offset from its tick, whatever its angle and alignment."""
    changes, moved = Changes(), set[Text]()
    plots, zoom = (sheet.layout.plots, sheet.layout.zoom) if sheet.layout else ((), 1.0)
    for ruler in (ruler for plot in plots for ruler in plot.rulers() if ruler.axis.scale == "category"):
        ticks = zip(ruler.ticks.labels, ruler.ticks.positions, strict=True)
        found = [(sheet.runs([label]), place / zoom) for label, place in ticks if label.text in names]
        # Panels that share an axis share its labels.
        if len(found) != len(names) or any(not moved.isdisjoint(runs) for runs, _ in found):
            continue
        (first, here), (second, there) = ((sheet.label(runs), place) for runs, place in found)
        if not set(first.inks).isdisjoint(second.inks):
            raise UnfitError("not_found")
        for label, slot, step in ((first, second, there - here), (second, first, here - there)):
            changes.move(label, (0, step) if ruler.side.along else (step, 0), slot=slot)
        moved.update(run for runs, _ in found for run in runs)
    refuse_mentions(sheet, names, moved)
    return changes
