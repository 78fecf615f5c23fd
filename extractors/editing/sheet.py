"""One graphic, opened for editing: what the reader finds on it, and the ink behind each find."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property

from playa.document import Document

from extractors.charts import Layout
from extractors.editing.changes import Label, padded
from extractors.editing.results import UnfitError
from extractors.editing.tracing import Ink, Tracer
from extractors.page import Page, Point, Shape, Text, boxes, load_page
from extractors.page.model import Glyph
from extractors.reading import layout_of
from storage.records.geometry import Box, PageView

REACH = 0.45
"""Ems by which descenders, accents and scripts stand out of a text's box."""
SIDE_REACH = 0.2
"""Ems by which a bar or a dot that is drawn with a text stands out at its ends."""


def _place(point: Point) -> Point:
    return round(point[0], 2), round(point[1], 2)


class Sheet:
    def __init__(self, pdf: bytes, view: PageView) -> None:
        """Raises `Refusal` for a file that cannot be read."""
        self.pdf, self.view = pdf, view
        self.page: Page = load_page(pdf, view, self._start)
        self.found = layout_of(self.page)
        self.layout = self.found if isinstance(self.found, Layout) else None

    def _start(self, document: Document) -> Tracer:
        self.tracer = Tracer(document)
        return self.tracer

    def shown(self, box: Box) -> Box:
        """A box of the layout, which may be zoomed."""
        return boxes.scaled(box, 1 / self.layout.zoom) if self.layout else box

    @cached_property
    def inks(self) -> list[Ink]:
        return self.tracer.inks()

    @cached_property
    def _letters(self) -> dict[Point, list[Ink]]:
        """By place, so that text which is painted twice moves as one."""
        found = defaultdict(list)
        for ink in self.inks:
            if ink.letter:
                found[_place(ink.letter.origin)].append(ink)
        return found

    @cached_property
    def _written(self) -> dict[Text, list[Ink]]:
        """The ink of each text. What is neither a glyph nor among the page's shapes is an outlined letter."""
        found = {text: [ink for g in text.glyphs for ink in self.letters(g)] for text in self.page.texts}
        drawn = {shape.order for shape in self.page.shapes} | {
            picture.order for picture in self.page.pictures
        }
        for ink in self.inks if found else ():
            if not ink.letter and drawn.isdisjoint(ink.orders):
                middle = boxes.centre(ink.box) * 2
                text = min(found, key=lambda text: boxes.distance(text.box, middle))
                if boxes.contains(text.box, ink.box, text.size):
                    found[text].append(ink)
        return found

    def letters(self, glyph: Glyph) -> list[Ink]:
        x, y = glyph.origin
        near = {_place((x + dx, y + dy)) for dx in (-1e-6, 1e-6) for dy in (-1e-6, 1e-6)}
        return [ink for place in sorted(near) for ink in self._letters.get(place, ())]

    def runs(self, texts: Iterable[Text]) -> list[Text]:
        """The page's own texts behind those of the layout, which may be zoomed or joined."""
        glyphs = {id(glyph) for text in texts for glyph in text.glyphs}
        return [run for run in self.page.texts if id(run.glyphs[0]) in glyphs]

    def label(self, runs: Sequence[Text]) -> Label:
        inks = [ink for run in runs for ink in self._written[run]]
        if not inks:
            raise UnfitError("not_found")
        box, size = boxes.union(run.box for run in runs), max(run.size for run in runs)
        left, _, right, _ = padded(box, SIDE_REACH * size)
        _, top, _, bottom = padded(box, REACH * size)
        return Label(
            self.with_neighbours(inks, (left, top, right, bottom)), box, size, runs[0].color, inks[0]
        )

    def inks_of(self, shapes: Iterable[Shape], box: Box) -> list[Ink]:
        """One path may draw them and other things too, so only its parts in the box count."""
        orders = {shape.order for shape in shapes}
        return [
            ink for ink in self.inks if not orders.isdisjoint(ink.orders) and boxes.contains(box, ink.box)
        ]

    def with_neighbours(self, inks: Collection[Ink], box: Box) -> tuple[Ink, ...]:
        """Adds what is painted just before or after them within the box, such as a hatch or a root's bar."""
        taken, texts = set(inks), {ink for written in self._written.values() for ink in written}
        for sequence in (self.inks, self.inks[::-1]):
            joined = False
            for ink in sequence:
                joined = ink in taken or (joined and ink not in texts and boxes.contains(box, ink.box))
                if joined:
                    taken.add(ink)
        return tuple(ink for ink in self.inks if ink in taken)
