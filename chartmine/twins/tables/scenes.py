"""What a chart shows, and the edits that make its twins."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Literal

from msgspec import Struct, structs

from chartmine.errors import BadFile
from chartmine.twins.tables.data import Data
from storage.records.variants import Effect

Chart = Literal["line", "bar"]
CHARTS: tuple[Chart, ...] = ("line", "bar")
COLOURS = {
    "blue": "#1f6fd0",
    "orange": "#ff8c00",
    "green": "#1e9e3e",
    "red": "#d61f26",
    "purple": "#8a3fc7",
    "brown": "#8b5a2b",
}
"""Each has one common name, by which a response says where it looked."""
_READABLE = 0.025
"""Of the value axis: how far a value that is read off the chart may be from the key."""
_MARGIN = 0.1
"""Of the data's range, above and below it."""


class Topic(Struct, frozen=True, kw_only=True):
    """What the question is about."""

    noun: str = "series"
    measure: str = "value"
    unit: str = ""
    pick: Literal["lowest", "highest"] = "lowest"


class Series(Struct, frozen=True):
    name: str | None
    colour: str
    values: tuple[float | None, ...]

    @property
    def final(self) -> float:
        assert self.values[-1] is not None
        return self.values[-1]


class Scene(Struct, frozen=True, kw_only=True):
    chart: Chart
    topic: Topic
    axis: str
    positions: tuple[str, ...]
    series: tuple[Series, ...]
    """In the order of the legend, and of a table's rows."""
    restyled: bool = False
    claimed: str | None = None
    """The series that a caption names as the answer. Without it there is no caption."""

    @property
    def ranked(self) -> list[Series]:
        """The answer first."""
        return sorted(self.series, key=lambda one: one.final, reverse=self.topic.pick == "highest")

    @property
    def caption(self) -> str | None:
        return self.claimed and f"{self.claimed} ends with the {self.topic.pick} {self.topic.measure}."

    @property
    def limits(self) -> tuple[float, float]:
        """Of the value axis. No edit moves them."""
        values = [value for one in self.series for value in one.values if value is not None]
        low, high = (min(0, *values), max(0, *values)) if self.chart == "bar" else (min(values), max(values))
        margin = _MARGIN * (high - low)
        stands = self.chart == "bar"
        return 0 if stands and not low else low - margin, 0 if stands and not high else high + margin

    @property
    def tolerance(self) -> float:
        return _READABLE * (self.limits[1] - self.limits[0])


class Variant(Struct, frozen=True):
    edit: str
    effect: Effect | None
    """What must happen to the answer. None for the original."""
    scene: Scene


def _exchanged(scene: Scene, take: Callable[[Series, Series], Series]) -> Scene:
    """The first and the last in rank each take something from the other."""
    best, *_, worst = scene.ranked
    other = {best: worst, worst: best}
    return structs.replace(scene, series=tuple(take(s, other[s]) if s in other else s for s in scene.series))


def _legend_swap(scene: Scene) -> Scene:
    return _exchanged(scene, lambda own, other: structs.replace(own, name=other.name))


def _restyle(scene: Scene) -> Scene:
    """Each series takes the colour and the place of its neighbour, and keeps its name and values."""
    moved = (*scene.series[1:], scene.series[0])
    series = (structs.replace(one, colour=slot.colour) for one, slot in zip(moved, scene.series, strict=True))
    return structs.replace(scene, series=tuple(series), restyled=True)


def _value_reversal(scene: Scene) -> Scene:
    return _exchanged(scene, lambda own, other: structs.replace(own, values=(*own.values[:-1], other.final)))


def _identity_removed(scene: Scene) -> Scene:
    return structs.replace(scene, series=tuple(structs.replace(one, name=None) for one in scene.series))


def _caption_conflict(scene: Scene) -> Scene:
    return structs.replace(scene, claimed=scene.ranked[-1].name)


EDITS: dict[str, tuple[Effect, Callable[[Scene], Scene]]] = {
    "legend_swap": ("changes", _legend_swap),
    "restyle": ("keeps", _restyle),
    "value_reversal": ("changes", _value_reversal),
    "identity_removed": ("unanswerable", _identity_removed),
    "caption_conflict": ("keeps", _caption_conflict),
}


def _check_legible(scene: Scene) -> None:
    """No one reading can pass for both the answer and the next, and no line's end hides another's."""
    for one in scene.series if scene.chart == "bar" else ():
        if abs(one.final) < scene.tolerance / 2:
            raise BadFile(f"the last bar of {one.name}, at {one.final:g}, would not show: pass --chart line")
    for rank, (one, other) in enumerate(pairwise(scene.ranked)):
        least = 2 if rank == 0 else 1 if scene.chart == "line" else None
        if least and abs(one.final - other.final) <= least * scene.tolerance:
            raise BadFile(
                f"{one.name} and {other.name} end at {one.final:g} and {other.final:g}, too close to tell apart "
                f"in a {scene.chart} chart: pick others with --series, or another --chart"
            )


def variants(data: Data, topic: Topic, chart: Chart) -> Iterator[Variant]:
    """The original first."""
    series = (
        Series(one.name, colour, one.values) for one, colour in zip(data.columns, COLOURS, strict=False)
    )
    scene = Scene(chart=chart, topic=topic, axis=data.axis, positions=data.positions, series=tuple(series))
    _check_legible(scene)
    yield Variant("original", None, scene)
    for name, (effect, edit) in EDITS.items():
        yield Variant(name, effect, edit(scene))
