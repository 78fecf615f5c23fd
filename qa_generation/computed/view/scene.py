"""What a figure's image shows: its panels and diagrams, each with the words that pick it out."""

from collections.abc import Mapping, Sequence

import shapely
from msgspec import Struct

from qa_generation.computed.view.places import name_panels
from qa_generation.computed.view.rulers import Frame
from storage.records.figures import Graphic
from storage.records.geometry import Box, PixelBox
from storage.records.questions import EvidencePoint
from storage.records.reading import Panel, Position, Reading, Series

# Pixels: a narrower gap between a bar and a legend is not seen.
_TOUCH = 6.0

Part = tuple[str, int | None]
"""A graphic's id with the index of one of its panels, or with None for its graph."""


class Unaskable(Exception):
    """Nothing can be asked about a panel or graph. The argument is the reason word."""


class Shown(Struct, frozen=True, eq=False):
    """One panel in the figure's image."""

    graphic_id: str
    index: int
    panel: Panel
    frame: Frame
    name: str | None
    """Such as `the left plot`. None if no words pick it out for sure."""

    @property
    def part(self) -> Part:
        return self.graphic_id, self.index

    @property
    def area(self) -> Box:
        return self.frame.pixels(self.panel.bbox)

    def ends_at_legend(self, series: Series) -> list[int]:
        """The bars or bins that may go on under a legend, for all that the eye can tell."""
        legends = [shapely.box(*self.frame.pixels(box)) for box in self.panel.legends]
        ends = []
        for (_, value), box in zip(series.points, series.boxes, strict=True):
            left, top, right, bottom = self.frame.pixels(box)
            x, y = (right, top) if value >= 0 else (left, bottom)
            ends.append(shapely.Point((x, (top + bottom) / 2) if series.lying else ((left + right) / 2, y)))
        return [index for index, end in enumerate(ends) if shapely.dwithin(legends, end, _TOUCH).any()]

    def cite(self, series: str | None, position: Position, value: float, box: Box) -> EvidencePoint:
        """`box` is in pixels of the figure's image."""
        return EvidencePoint(self.graphic_id, self.index, series, position, value, within(box, self.frame))


class Scene(Struct, frozen=True, eq=False):
    graphics: Sequence[Graphic]
    """All of the figure's, read or not."""
    readings: Mapping[str, Reading]
    """By graphic id, for those that are in the image and may be asked about."""
    panels: tuple[Shown, ...]

    @property
    def all_read(self) -> bool:
        """Whether the readings hold everything that the image shows."""
        statuses = (self.readings.get(graphic.graphic_id) for graphic in self.graphics if graphic.box)
        return all(reading and reading.status == "read" for reading in statuses)


def within(box: Box, frame: Frame) -> PixelBox:
    left, top, right, bottom = (
        min(max(round(edge), frame.box[side % 2]), frame.box[2 + side % 2]) for side, edge in enumerate(box)
    )
    return left, top, right, bottom


def scene_of(graphics: Sequence[Graphic], readings: Mapping[str, Reading]) -> Scene:
    names = name_panels(graphics, readings)
    placed, panels = {}, []
    for graphic in graphics:
        reading = readings.get(graphic.graphic_id)
        if graphic.box and reading and reading.size:
            placed[graphic.graphic_id], frame = reading, Frame(graphic.box, reading.size)
            panels += [
                Shown(graphic.graphic_id, index, panel, frame, names.get((graphic.graphic_id, index)))
                for index, panel in enumerate(reading.panels)
            ]
    return Scene(graphics, placed, tuple(panels))
