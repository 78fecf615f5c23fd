"""What comes of trying an edit."""

from msgspec import Struct

from storage.records.geometry import Box
from storage.records.reading import Reading

CAUSES = {
    "not_found": "The figure does not show what the edit names.",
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

    @property
    def message(self) -> str:
        return CAUSES[self.cause]
