"""The points of a scatter plot in pixels: all together, and by the names in its legend."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

import numpy as np
import shapely
from msgspec import Struct
from numpy.typing import NDArray

from qa_generation.computed.templates.marks.lineups import dot_box
from qa_generation.computed.templates.marks.scales import Scale, legend_names, scale_of
from qa_generation.computed.view import Shown, Unaskable
from qa_generation.computed.view.labels import quoted
from storage.records.questions import EvidencePoint
from storage.records.reading import Series

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

# Pixels from another series' point, within which a marker may be covered or mistaken.
_COVERED_WITHIN = 7.0
# Among more lines than this, points are faint or lost.
_MOST_LINES = 12
# The share of a cloud's points that must be in plain view for its shape to show.
_OPEN_SHARE = 0.7
# Evidence for a whole cloud is this many of its points at most, evenly spread over its order.
_MOST_CITED = 50

# A template makes many attempts at one plot, so work on all of a cloud's points is kept between them.
remembered = lru_cache(maxsize=16)


class Cloud(Struct, frozen=True, eq=False):
    name: str | None
    """None for all the panel's points together."""
    series: tuple[str | None, ...]
    """The name of each point's series."""
    values: Floats
    """A row for each point: x and y."""
    levels: Floats
    """The same in pixels that grow with the values."""
    clear: Flags
    """Whether each is in view, and can be told to belong to this cloud."""

    def __len__(self) -> int:
        return len(self.values)

    @property
    def point(self) -> str:
        return f"{quoted(self.name)} point" if self.name else "point"

    def gaps(self) -> Floats:
        """Pixels from each point to the nearest that lies elsewhere."""
        points = np.asarray(shapely.points(self.levels))
        tree = shapely.STRtree(points)
        pairs, distances = tree.query_nearest(points, exclusive=True, all_matches=False, return_distance=True)
        gaps = np.full(len(self), np.inf)
        gaps[pairs[0]] = distances
        return gaps


class Scatter(Struct, frozen=True, eq=False):
    shown: Shown
    scales: tuple[Scale, Scale]
    clouds: tuple[Cloud, ...]
    whole: bool
    """Whether every series is among the named clouds."""

    @property
    def groups(self) -> list[Cloud]:
        return [cloud for cloud in self.clouds if cloud.name]

    @property
    def several(self) -> bool:
        return sum(one.mark == "scatter" for one in self.shown.panel.series) > 1

    def draw(self, rng: Random, fewest: int) -> Cloud | None:
        clouds = [cloud for cloud in self.clouds if len(cloud) >= fewest]
        return rng.choice(clouds) if clouds else None

    def points_of(self, cloud: Cloud) -> str:
        if cloud.name:
            return f"the {quoted(cloud.name)} points"
        return "all the points together" if self.several else "the points"

    def cite(self, cloud: Cloud, indexes: Sequence[int] | None = None) -> tuple[EvidencePoint, ...]:
        cited = []
        for index in range(0, len(cloud), -(-len(cloud) // _MOST_CITED)) if indexes is None else indexes:
            x, y = cloud.values[index].tolist()
            box = dot_box(self.scales[0].ruler.pixel(x), self.scales[1].ruler.pixel(y))
            cited.append(self.shown.cite(cloud.series[index], x, y, box))
        return tuple(cited)


def scatters_of(shown: Shown) -> list[Scatter]:
    panel = shown.panel
    series = [one for one in panel.series if one.mark == "scatter" and one.points]
    if not series or "category" in (panel.x.scale, panel.y.scale):
        return []
    scales = scale_of(shown, vertical=False), scale_of(shown, vertical=True)
    # A line's markers, or a box's outliers, would be taken for points.
    others = [one for one in panel.series if one.mark != "scatter"]
    if (
        len(others) > _MOST_LINES
        or not panel.complete
        or any(one.mark != "line" or one.markers for one in others)
    ):
        raise Unaskable("series_not_clear")
    parts = [_cloud(one, scales) for one in series]
    clouds = [_together(parts)]
    for part, name in zip(parts, legend_names(series), strict=True) if len(parts) > 1 else ():
        if name:
            rest = np.concatenate([other.levels for other in parts if other is not part])
            clouds.append(
                Cloud(name, part.series, part.values, part.levels, part.clear & ~_near(part.levels, rest))
            )
    clouds = [cloud for cloud in clouds if cloud.clear.mean() >= _OPEN_SHARE]
    if not clouds:
        raise Unaskable("series_not_clear")
    return [Scatter(shown, scales, tuple(clouds), sum(bool(cloud.name) for cloud in clouds) == len(series))]


def _cloud(series: Series, scales: tuple[Scale, Scale]) -> Cloud:
    values = np.array(series.points, dtype=float)[:, :: -1 if series.lying else 1]
    levels = np.array(
        [[scale.ruler.level(v) for scale, v in zip(scales, row, strict=True)] for row in values]
    )
    if not np.isfinite(levels).all():
        raise Unaskable("no_usable_series")
    low, high = np.array([scale.ends for scale in scales]).T
    clear = ((levels >= low - 1) & (levels <= high + 1)).all(axis=1)
    clear[list(series.hidden)] = False
    return Cloud(None, (series.name,) * len(values), values, levels, clear)


def _together(parts: Sequence[Cloud]) -> Cloud:
    return Cloud(
        None,
        tuple(name for part in parts for name in part.series),
        np.concatenate([part.values for part in parts]),
        np.concatenate([part.levels for part in parts]),
        np.concatenate([part.clear for part in parts]),
    )


def _near(levels: Floats, others: Floats) -> Flags:
    tree = shapely.STRtree(np.asarray(shapely.points(others)))
    near = np.zeros(len(levels), dtype=bool)
    near[tree.query_nearest(shapely.points(levels), _COVERED_WITHIN, all_matches=False)[0]] = True
    return near
