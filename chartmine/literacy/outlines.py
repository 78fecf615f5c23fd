"""The 48 contiguous US states. The outlines are the Census Bureau's, which are not under copyright."""

from functools import cache

import numpy as np
import shapely
from bokeh_sampledata.us_states import records
from msgspec import Struct
from numpy.typing import NDArray

_LEFT_OUT = ("AK", "DC", "HI")
_EARTH_KM = 6371


class State(Struct, frozen=True):
    code: str
    name: str
    outline: shapely.Polygon | shapely.MultiPolygon
    """In km."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.code})"


def _albers(degrees: NDArray[np.float64]) -> NDArray[np.float64]:
    """The equal-area conic projection, with the parallels that are usual for these states."""
    longitude, latitude = np.radians(degrees).T
    south, north = np.radians((29.5, 45.5))
    cone = (np.sin(south) + np.sin(north)) / 2
    reach = _EARTH_KM * np.sqrt(np.cos(south) ** 2 + 2 * cone * (np.sin(south) - np.sin(latitude))) / cone
    angle = cone * (longitude + np.radians(96))
    return np.column_stack((reach * np.sin(angle), -reach * np.cos(angle)))


@cache
def states() -> tuple[State, ...]:
    kept = (state for state in records() if state["code"] not in _LEFT_OUT)
    return tuple(State(one["code"], one["name"], shapely.transform(one["geometry"], _albers)) for one in kept)
