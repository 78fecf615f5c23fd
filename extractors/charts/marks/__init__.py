"""One reader for each type of mark. A reader takes a `Scene` and returns the `Trace`s that it is sure of."""

from extractors.charts.marks.readers import find_traces
from extractors.charts.marks.trace import Scene, Trace

__all__ = ["Scene", "Trace", "find_traces"]
