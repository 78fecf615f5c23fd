"""Boxes or dots that stand at the categories of one axis, one for each series."""

from collections import Counter
from collections.abc import Callable
from random import Random

from msgspec import Struct

from qa_generation.computed.templates.marks.contests import Contest, Entry
from qa_generation.computed.templates.marks.scales import Scale, legend_names, scale_of
from qa_generation.computed.view import Shown, Station, Unaskable
from qa_generation.computed.view.labels import quoted
from qa_generation.computed.view.spots import stations_of
from storage.records.geometry import Box
from storage.records.questions import EvidencePoint
from storage.records.reading import BoxPlot, Mark, Series

# Pixels from a dot to the edges of its evidence box.
_DOT_RADIUS = 5.0
# Pixels: a narrower box shows neither its colour nor its median.
_NARROWEST_BOX = 6.0
# Pixels: in a shorter box, the edges and the median cover the colour that tells its series.
_SHORTEST_NAMED_BOX = 10.0


class Item(Struct, frozen=True):
    series: str | None
    """None where its category alone picks it out."""
    station: Station
    value: float
    """A box's median."""
    spread: BoxPlot | None
    cited: EvidencePoint

    @property
    def where(self) -> str:
        return f"of {quoted(self.series)} {self.station.where}" if self.series else self.station.where


class Lineup(Struct, frozen=True, eq=False):
    shown: Shown
    scale: Scale
    items: tuple[Item, ...]
    whole: bool
    """Whether `items` is every such mark in the panel."""

    def draw_contest(self, measure: str, size: Callable[[Item], float | None], rng: Random) -> Contest:
        """One series across the categories, or the series at one category. `size` is in pixels, if it shows."""
        item = rng.choice(self.items)
        if item.series and rng.random() < 0.5:
            rivals = {o.series: o for o in self.items if o.series and o.station == item.station}
            noun, measure, axis = "series", f"{measure} {item.station.where}", None
        else:
            rivals = {o.station.name: o for o in self.items if o.series == item.series}
            measure += f" for {quoted(item.series)}" if item.series else ""
            noun, axis = "category", item.station.axis
        sizes = ((name, size(rival), rival.cited) for name, rival in rivals.items())
        entries = tuple(Entry(name, one, one, (cited,)) for name, one, cited in sizes if one is not None)
        whole = self.whole and len(entries) == len(rivals)
        return Contest(noun, measure, entries, self.scale.margin, whole, self.scale.degrees, axis)


def lineup_of(shown: Shown, mark: Mark) -> Lineup:
    """Raises `Unaskable`."""
    panel = shown.panel
    series = [one for one in panel.series if one.mark == mark]
    lying = series[0].lying
    scale = scale_of(shown, vertical=not lying)
    axis = panel.y if lying else panel.x
    if axis.scale != "category" or any(one.lying != lying for one in series):
        raise Unaskable("no_usable_series")
    stations = {one.position: one for one in stations_of(axis, None, shown.frame, vertical=lying)}
    crowd = Counter(position for one in series for position, _ in one.points)
    alone = panel.complete and max(crowd.values(), default=0) == 1
    items = []
    for one, name in zip(series, legend_names(series), strict=True):
        own = Counter(position for position, _ in one.points)
        for index, (position, value) in enumerate(one.points) if alone or name else ():
            if own[position] == 1 and position in stations and index not in one.hidden and scale.shows(value):
                box = _box(shown, one, index, stations[position], scale)
                width, length = box[2 + lying] - box[lying], box[3 - lying] - box[1 - lying]
                if width >= _NARROWEST_BOX and (alone or not one.boxes or length >= _SHORTEST_NAMED_BOX):
                    spread = one.box_plots[index] if one.box_plots else None
                    cited = shown.cite(one.name, position, value, box)
                    items.append(Item(None if alone else name, stations[position], value, spread, cited))
    if not items:
        raise Unaskable("series_not_clear" if any(one.name for one in series) else "series_not_named")
    return Lineup(shown, scale, tuple(items), panel.complete and len(items) == crowd.total())


def dot_box(x: float, y: float) -> Box:
    return x - _DOT_RADIUS, y - _DOT_RADIUS, x + _DOT_RADIUS, y + _DOT_RADIUS


def _box(shown: Shown, series: Series, index: int, station: Station, scale: Scale) -> Box:
    if series.boxes:
        return shown.frame.pixels(series.boxes[index])
    pixel = scale.ruler.pixel(series.points[index][1])
    return dot_box(pixel, station.pixel) if series.lying else dot_box(station.pixel, pixel)
