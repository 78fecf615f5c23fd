"""What is to be done to one graphic. Lengths are points on the page as shown."""

from collections.abc import Sequence

from msgspec import Struct

from extractors.editing.tracing import Ink, Site
from extractors.page import Point, boxes
from storage.records.geometry import Box

SURELY_ALIGNED = 0.05
"""Ems by which another alignment must fit better than the usual one."""


class Label(Struct, frozen=True, eq=False):
    """A text of one or more lines, or a legend's swatch, with all of its ink."""

    inks: tuple[Ink, ...]
    box: Box
    size: float
    color: str | None = None
    """None for a swatch."""
    paint: Ink | None = None
    """The ink that has this colour."""


class Stamp(Struct, frozen=True):
    """Ink that is painted anew, on top of the page."""

    inks: tuple[tuple[Ink, Point], ...]
    """Each with how far it moves."""
    box: Box
    size: float
    room: Box | None = None
    """What it must stay within, besides the page."""
    paint: Ink | None = None
    """Whose colour it takes, if not its own."""
    text: bool = True


class Changes(Struct):
    erased: list[Label] = []
    stamps: list[Stamp] = []
    colors: dict[Site, tuple[float, ...]] = {}
    """Instructions that set a colour, each with its new components."""
    tinted: list[Box] = []
    """Where those colours show."""

    def __bool__(self) -> bool:
        return bool(self.erased or self.colors)

    def move(self, label: Label, by: Point, *, room: Box | None = None, slot: Label | None = None) -> None:
        """A text takes the colour of the `slot` that it moves into, since that may belong to a series or a box."""
        paint = slot.paint if slot and slot.color != label.color else None
        self.erased.append(label)
        inks = tuple((ink, by) for ink in label.inks)
        self.stamps.append(Stamp(inks, shifted(label.box, by), label.size, room, paint, bool(label.color)))


def shifted(box: Box, by: Point) -> Box:
    return box[0] + by[0], box[1] + by[1], box[2] + by[0], box[3] + by[1]


def padded(box: Box, by: float) -> Box:
    return box[0] - by, box[1] - by, box[2] + by, box[3] + by


def anchor(box: Box, share: float) -> float:
    return box[0] + share * boxes.extent(box, 0)


def alignment(column: Sequence[Box], size: float, default: float) -> float:
    """The share of their widths at which the boxes line up: 0 for flush left, 0.5 or 1."""

    def spread(share: float) -> float:
        places = [anchor(box, share) for box in column]
        return max(places) - min(places) + (share != default) * SURELY_ALIGNED * size

    return min((0.0, 0.5, 1.0), key=spread)
