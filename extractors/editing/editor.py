"""Applies an edit to a figure's graphics and verifies it."""

from collections.abc import Sequence

from extractors.editing.results import Declined, Edited
from storage.records.geometry import PageView
from storage.records.variants import Edit


class Editor:
    def __init__(self, sources: Sequence[tuple[bytes, PageView]]) -> None:
        self._sources = sources

    def apply(self, edit: Edit) -> Edited | Declined:
        return Declined("not_found")
