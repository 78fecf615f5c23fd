"""Applies an edit to a figure's graphics and verifies it."""

from collections.abc import Sequence

from extractors.editing.agreement import difference
from extractors.editing.changes import Changes
from extractors.editing.checks import check_pixels, check_room, regions_of
from extractors.editing.edits import PLANNERS
from extractors.editing.intent import intended
from extractors.editing.results import Declined, Edited, UnfitError
from extractors.editing.sheet import Sheet
from extractors.editing.writing import rewritten
from extractors.page import load_page
from extractors.reading import layout_of, read_pages, refused
from storage.records.failures import Refusal
from storage.records.geometry import PageView
from storage.records.reading import Reading
from storage.records.variants import Edit


class Editor:
    """Holds all vector graphics of one figure. Each edit starts from the originals."""

    def __init__(self, sources: Sequence[tuple[bytes, PageView]]) -> None:
        self._sheets: dict[int, Sheet] = {}
        self._unread: dict[int, Reading] = {}
        for number, (pdf, view) in enumerate(sources):
            try:
                self._sheets[number] = Sheet(pdf, view)
            except Refusal as refusal:
                self._unread[number] = refused(refusal)
        self._numbers = range(len(sources))
        self.readings = self._read({})

    def apply(self, edit: Edit) -> Edited | Declined:
        """If there are several ways to make it and none passes, the cause is that of the first."""
        if self._unread:
            return Declined("unread_graphic")
        causes = []
        sheets, readings = list(self._sheets.values()), [self.readings[number] for number in self._sheets]
        try:
            for plan in PLANNERS[edit.kind](edit, sheets, readings):
                try:
                    return self._verified(
                        edit, {n: one for n, one in zip(self._sheets, plan, strict=True) if one}
                    )
                except UnfitError as error:
                    causes.append(error)
        except UnfitError as error:
            causes.append(error)
        return Declined(causes[0].cause, causes[0].detail)

    def _verified(self, edit: Edit, plan: dict[int, Changes]) -> Edited:
        if not plan:
            raise UnfitError("not_found")
        pdfs = {}
        try:
            for number, changes in plan.items():
                sheet = self._sheets[number]
                check_room(sheet, changes)
                pdfs[number] = rewritten(sheet.pdf, sheet.view.page, sheet.tracer, changes)
                check_pixels(sheet, pdfs[number], changes)
            readings = self._read(pdfs)
        except Refusal as refusal:
            raise UnfitError("unwritable") from refusal
        for wanted, found in zip(intended(self.readings, edit), readings, strict=True):
            if path := difference(wanted, found, edit):
                raise UnfitError("reads_differently", path.lstrip("."))
        regions = tuple(regions_of(plan[number]) if number in plan else () for number in self._numbers)
        return Edited(tuple(map(pdfs.get, self._numbers)), tuple(readings), regions)

    def _read(self, edited: dict[int, bytes]) -> list[Reading]:
        pages = {number: sheet.page for number, sheet in self._sheets.items()}
        layouts = {number: sheet.found for number, sheet in self._sheets.items()}
        for number, pdf in edited.items():
            pages[number] = load_page(pdf, self._sheets[number].view)
            layouts[number] = layout_of(pages[number])
        return read_pages(
            [self._unread.get(number) or pages[number] for number in self._numbers],
            [self._unread.get(number) or layouts[number] for number in self._numbers],
        )
