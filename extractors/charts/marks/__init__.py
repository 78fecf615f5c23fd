"""One reader for each type of mark. A reader takes a `Scene` and returns the `Trace`s that it is sure of."""

from collections.abc import Callable

from extractors.charts.marks.bars import read_bars
from extractors.charts.marks.lines import read_lines
from extractors.charts.marks.trace import Scene, Trace

READERS: tuple[Callable[[Scene], list[Trace]], ...] = (read_lines, read_bars)
"""In the order in which they may claim shapes. Lines come first, since a square marker looks like a bar."""

__all__ = ["READERS", "Scene", "Trace"]
