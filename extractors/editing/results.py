"""What comes of trying an edit."""

from msgspec import Struct

from storage.records.geometry import Box
from storage.records.reading import Reading

CAUSES = {
    "not_found": "The figure has no legend, axis or box with what the edit names.",
    "name_elsewhere": "A name also stands in another place, which would contradict the edit.",
    "unread_graphic": "A graphic of the figure could not be opened, and might contradict the edit.",
    "printed_values": "The figure prints values that would contradict the edit.",
    "related_colors": "The figure has tints, patterns or pictures that would keep the old colours.",
    "unlike_labels": "The two labels differ in size or direction.",
    "odd_ticks": "The tick labels are not plain numbers, or the new ones would be implausible.",
    "missing_glyphs": "The figure's fonts lack a character that the new labels need.",
    "no_room": "A text would leave its box or the page.",
    "overlap": "A text would touch other text or ink.",
    "stray_pixels": "The picture changed outside the intended places.",
    "no_change": "The picture did not change.",
    "reads_differently": "The edited figure does not read as intended.",
    "unwritable": "The PDF could not be rewritten.",
}


class Edited(Struct, frozen=True):
    """Each tuple has an item for every graphic, in their order."""

    pdfs: tuple[bytes | None, ...]
    """None for a graphic that the edit leaves alone. An edited one is shown with the same view as before."""
    readings: tuple[Reading, ...]
    regions: tuple[tuple[Box, ...], ...]
    """Where the picture may differ, in the points of the readings."""


class Declined(Struct, frozen=True):
    cause: str
    """A key of `CAUSES`."""
    detail: str | None = None
    """The text that is in the way, or the field of the reading that differs."""

    @property
    def message(self) -> str:
        return CAUSES[self.cause]


class UnfitError(Exception):
    """Ends an attempt at an edit."""

    def __init__(self, cause: str, detail: str | None = None) -> None:
        super().__init__(CAUSES[cause])
        self.cause, self.detail = cause, detail
