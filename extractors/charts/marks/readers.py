"""Lets each reader in turn claim the shapes that those before it have left."""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from extractors.charts.marks.areas import read_areas
from extractors.charts.marks.bands import with_bands
from extractors.charts.marks.bars import read_bars
from extractors.charts.marks.beads import with_loose_dashes
from extractors.charts.marks.box_plots import read_box_plots
from extractors.charts.marks.error_bars import with_error_bars
from extractors.charts.marks.histograms import read_histograms
from extractors.charts.marks.lines import read_lines
from extractors.charts.marks.scatter import read_scatter, with_own_markers
from extractors.charts.marks.trace import Scene, Trace

READERS: tuple[Callable[[Scene], list[Trace]], ...] = (
    read_box_plots,
    read_areas,
    read_lines,
    read_bars,
    read_histograms,
    read_scatter,
)
"""The more parts a mark has, the earlier it comes: an area's edge looks like a line, a square marker like a bar."""


def find_traces(scene: Scene) -> list[Trace]:
    traces: list[Trace] = []
    for reader in READERS:
        found = reader(scene)
        traces += found
        scene = _without(scene, found)
    traces = with_loose_dashes(with_own_markers(traces, scene), scene)
    scene = _without(scene, [trace for trace in traces if trace.dashed])
    return with_error_bars(with_bands(traces, scene), scene)


def _without(scene: Scene, traces: Sequence[Trace]) -> Scene:
    taken = {shape for trace in traces for shape in trace.shapes}
    return replace(scene, shapes=tuple(s for s in scene.shapes if s not in taken)) if taken else scene
